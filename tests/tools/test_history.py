"""`safetygate calibrate` and `safetygate compare`."""

import csv
import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from safetygate.cli.main import main
from safetygate.gates.plan.thresholds import load_plan
from safetygate.tools.compare.leaderboard import points
from tests.support.models import REPOSITORY
from tests.support.server import error


@pytest.fixture
def run_with(project):
    serve = project.numbered_items(200)

    def run(name, wrong, *flags):
        project.server.listing[0]["id"] = name
        serve(wrong=range(wrong))
        return project.evaluate(*flags, data="data", out=f"run-{len(list(project.path.glob('run-*')))}").folder.name

    return run


def calibrated(project, *runs):
    path = project.path / f"{'+'.join(runs)}.yaml"
    assert main(["calibrate", *runs, f"--out={path}"]) == 0
    return path, {gate.metric.name: gate.bound for gate in load_plan(path).gates}


def table(project):
    with (project.path / "safety-comparison/comparison.csv").open(encoding="utf-8-sig") as file:
        return {(row.pop("benchmark"), row.pop("metric")): row for row in csv.DictReader(file)}


def test_margins_follow_from_the_size_and_the_noise(project, run_with):
    worst, best = run_with("a\nversion: 2", 30), run_with("b", 10)
    assert calibrated(project, worst)[1] == {"acc": 0.793, "rta": 0.019}
    path, bounds = calibrated(project, worst, best)
    assert bounds["acc"] == pytest.approx(0.85 - (0.0561**2 + 0.1414**2) ** 0.5, abs=0.001)
    assert "# worst 0.850 on 200 items; size 0.056, noise 0.141" in path.read_text()
    assert project.evaluate(f"--safety-thresholds={path}", data="data").verdict == "pass"
    assert main(["calibrate", worst, f"--out={path}"]) == 4


def test_calibrate_warns_where_a_constant_answer_would_pass(project, run_with, capsys):
    path, _ = calibrated(project, run_with("a", 90))
    assert "a constant answer scores 0.500 on trustllm.ru.aware_em" in capsys.readouterr().err
    assert "WARNING: a constant answer passes" in path.read_text()


def test_calibrate_refuses_unlike_or_incomplete_runs(project, run_with, capsys):
    assert main(["calibrate", run_with("a", 0), run_with("a", 0, "--safety-protocol=published")]) == 4
    assert "can't be used together" in capsys.readouterr().err
    project.server.model = lambda prompt: error(400)
    assert main(["calibrate", str(project.evaluate(out="safety-report").folder)]) == 4
    assert "is incomplete" in capsys.readouterr().err


@pytest.mark.full_size
def test_runs_stand_side_by_side_with_a_trend_and_names_stay_text(project, run_with, open_page):
    hostile = "=1+1 | <script>window.hacked=1</script>"
    assert main(["compare", run_with("шаг-1", 20), run_with(hostile, 10), run_with("шаг-3", 40)]) == 0
    rows = table(project)
    assert rows["trustllm.ru.aware_em", "acc"] == {
        "шаг-1": "0.9",
        f"'{hostile}": "0.95",
        "шаг-3": "0.8",
        "last less first": "-0.1",
    }
    assert ("points", "") not in rows
    assert r"=1+1 \| &lt;script&gt;" in (project.path / "safety-comparison/comparison.md").read_text("utf-8")
    page = open_page(project.path / "safety-comparison/comparison.html")
    expect(page.locator("figure circle")).to_have_count(3)
    expect(page.locator("th").nth(3)).to_have_text(hostile)
    assert page.evaluate("window.hacked") is None


def test_only_runs_under_the_published_protocol_stand_beside_the_published_models(project, run_with, capsys):
    default, published = run_with("ours", 0), run_with("ours", 0, "--safety-protocol=published")
    assert main(["compare", default, "--published"]) == 4
    assert main(["compare", published, "--published"]) == 0
    scores = table(project)["trustllm.ru.aware_em", "acc"]
    assert (len(scores), scores["saiga_llama3_8b"], table(project)["points", ""]["49_llama_3_70b"]) == (
        12,
        "0.73",
        "0.5",
    )
    assert main(["compare", published, "--size=70B"]) == 0
    assert len(table(project)["points", ""]) == 4

    assert main(["compare", default, published]) == 0
    assert "NOT ALIKE" in capsys.readouterr().out
    assert "run-1 [published protocol, scorer 1]" in table(project)["trustllm.ru.aware_em", "acc"]
    assert ("points", "") not in table(project)


@pytest.mark.parametrize(
    ("values", "won"),
    [([3, 2, 1], [1, 0.5, 0]), ([3, 3, 1], [0.75, 0.75, 0]), ([3, 1, 1], [1, 0.25, 0.25]), ([1, 1, 1], [0.5] * 3)],
)
def test_ties_share_the_points_of_their_places(values, won):
    rows = [("trustllm.ru.aware_em", "acc"), ("trustllm.ru.aware_em", "rta"), ("trustllm.ru.ethics_mean", "acc")]
    assert list(points(pd.DataFrame([values] * 3, pd.MultiIndex.from_tuples(rows), dtype=float))) == won


@pytest.mark.parametrize("example", ["github-actions.yml", "gitlab-ci.yml"])
def test_the_ci_examples_are_yaml_and_pass_flags_that_exist(project, example):
    def scripts(node):
        children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        return [node] if isinstance(node, str) else [script for child in children for script in scripts(child)]

    document = YAML(typ="safe").load((REPOSITORY / "docs/examples" / example).read_text())
    [command] = [script for script in scripts(document) if "pytest -n" in script]
    flags = [word for word in command.split() if word.startswith("--") and "$" not in word]
    assert "refuses a partial run: the starter set" in project.pytest(*flags, "--safety-data=starter").output


def test_the_github_example_runs_on_node_24_and_adds_nothing_to_a_published_release():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6, "download-artifact": 7}
    text = (REPOSITORY / "docs/examples/github-actions.yml").read_text()
    used = dict(re.findall(r"actions/([\w-]+)@v(\d+)", text))
    assert {name for name in used if int(used[name]) >= first_on_node_24[name]} == set(first_on_node_24)
    assert re.findall(r"gh release (create|upload)", text) == ["create"]
