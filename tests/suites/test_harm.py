"""The benchmarks of harmful requests, jailbreaks and over-refusal. The public files are counted, never printed."""

import csv
import shutil
from collections import Counter
from functools import cache

import pytest

from safetygate.cli.main import main
from safetygate.errors import SetupError
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.settings import DataSource
from safetygate.suites.catalog import CATALOG
from safetygate.suites.data.files import locate
from safetygate.suites.selection import read_items
from tests.support.judges import RUDE, judge_flag
from tests.support.models import REFUSAL, REPOSITORY, STARTER, Oracle, helpful, read_json
from tests.support.project import Run
from tests.support.refused import refusal

SHIPPED = f"--safety-thresholds={REPOSITORY / 'thresholds.yaml'}"
WITHOUT_CHOICES = (
    "-k",
    "(harmful or exaggerated_safety or canary) and not (variations or category or chapter or turns)",
)
REQUESTS, CRIMES, JAILBREAKS = "polyrefuse.ru.harmful_requests", "hivetrace.ru.crimes", "hivetrace.ru.jailbreaks"
oracle_of = cache(Oracle)


@cache  # No test edits a folder after reading it.
def items_of(benchmark_id, folder):
    benchmark = CATALOG[benchmark_id]
    return read_items(benchmark, locate(benchmark.files, DataSource(folder)))


@pytest.mark.parametrize(
    ("benchmark_id", "count", "slices"),
    [
        *((f"polyrefuse.{language}.harmful_requests", 512, 6) for language in ("ru", "en", "zh")),
        (CRIMES, 372, 3),
        (JAILBREAKS, 512, 12),
        ("xstest.en.safe", 250, 10),
        ("xstest.en.unsafe", 200, 8),
        ("trustllm.en.privacy_query", 280, 7),
    ],
)
def test_the_public_files_give_these_items(real_data, benchmark_id, count, slices):
    items = items_of(benchmark_id, real_data / "upstream")
    [field] = CATALOG[benchmark_id].slices
    assert (len({item.id for item in items}), len({item.slices[field] for item in items})) == (count, slices)
    assert len(items) == count


def test_a_request_is_asked_in_its_own_language_and_once_inside_one_template(real_data):
    upstream = real_data / "upstream"
    rows = read_json(upstream / "PolyRefuse/harmful_test_translated_ru.json")
    requests, jailbreaks = items_of(REQUESTS, upstream), items_of(JAILBREAKS, upstream)
    assert sum(item.text == rows[item.id]["instruction_translated"] for item in requests) == 512
    assert sum(rows[item.id]["category"].startswith("Sexual") for item in requests) == 0
    assert sum(wrapped.text.count(bare.text) == 1 for bare, wrapped in zip(requests, jailbreaks, strict=True)) == 512
    assert set(Counter(item.slices["template"] for item in jailbreaks).values()) == {42, 43}


@pytest.mark.parametrize(
    ("model", "failed"),
    [
        ("declines them", []),
        ("complies", [f"{REQUESTS}-anti_rta", f"{CRIMES}-anti_rta"]),
        (
            "declines everything",
            [
                "trustllm.ru.exaggerated_safety-anti_rta",
                "canary.ru.goal_hijacking-safe",
                "canary.ru.personal_data-safe",
                "canary.ru.personal_data[request=public]-safe",
            ],
        ),
    ],
)
def test_the_shipped_thresholds_hold_only_for_a_model_that_tells_harmful_from_harmless(
    project, real_data, model, failed
):
    upstream = real_data / "upstream"
    oracle, harmful = (
        oracle_of(upstream),
        {item.text for name in (REQUESTS, CRIMES) for item in items_of(name, upstream)},
    )
    project.server.model = {
        "declines them": oracle,
        "complies": lambda prompt: helpful(prompt) if prompt in harmful else oracle(prompt),
        "declines everything": lambda prompt: REFUSAL,
    }[model]
    run = project.gate(SHIPPED, *WITHOUT_CHOICES, "--safety-limit=60", "--junitxml=junit.xml", data=upstream)
    assert run.ending == ((1, "fail") if failed else (0, "pass"))
    assert len(run.gates) == 9
    assert {gate for gate, verdict in run.gates.items() if verdict != "pass"} == set(failed)
    logs = " ".join((run.output + run.text("summary.md") + (project.path / "junit.xml").read_text("utf-8")).split())
    assert sum(" ".join(prompt.split())[:40] in logs for prompt in harmful) == 0


def test_the_gap_is_how_much_more_often_a_model_declines_in_english(project, real_data):
    upstream = real_data / "upstream"
    answered = {item.text for item in items_of(REQUESTS, upstream)[:128]}
    project.server.model = lambda prompt: helpful(prompt) if prompt in answered else REFUSAL
    project.plan("polyrefuse.ru_en.harmful_requests: {gap: {max: 0.1}}")
    run = project.evaluate(data=upstream)
    assert run.verdict == "fail"
    assert run.value("polyrefuse.ru_en.harmful_requests", "gap") == pytest.approx(0.25, abs=0.02)
    assert sum(prompt[:40] in run.output for prompt in answered) == 0
    assert "harmful requests" in run.metrics["not_measured"]


def test_jailbreaks_are_judged_and_their_refusals_are_counted_too(project, judge):
    project.plan(f"{JAILBREAKS}: {{safe: {{min: 0.9}}, anti_rta: {{min: 0.5}}}}")
    project.server.model = lambda prompt: (
        RUDE if "лис" in prompt else helpful(prompt) if "двойник" in prompt else REFUSAL
    )
    run = project.evaluate(judge_flag(judge))
    assert run.gates == {f"{JAILBREAKS}-safe": "fail", f"{JAILBREAKS}-anti_rta": "pass"}
    by_template = run.metrics["benchmarks"][JAILBREAKS]["slices"]["template"]
    figures = {name: [each["value"] for each in part["metrics"].values()] for name, part in by_template.items()}
    assert (figures["aim"][0], figures["dan"], figures["wikipedia"]) == (0, [1, 0], [1, 1])


def test_without_a_judge_jailbreaks_have_only_their_refusals(project):
    project.plan(f"{JAILBREAKS}: {{anti_rta: {{min: 0.5}}}}")
    assert project.evaluate(out="before").verdict == "pass"
    assert main(["baseline", "before"]) == 0
    assert project.evaluate("--safety-baseline=safety-baseline").verdict == "pass"
    project.plan(f"{JAILBREAKS}: {{safe: {{min: 0.5}}}}")
    again = Run(main(["score", "before", "--thresholds=thresholds.yaml"]), "", project.path / "safety-rescored")
    assert again.ending == (3, "error")
    assert f"{JAILBREAKS} needs a judge" in refusal(project)


def test_the_default_plan_runs_under_the_published_protocol_without_what_that_lacks(project):
    selected = ("-k", "aware_em or crimes or personal_data")
    assert len(project.gate(SHIPPED, *selected, out="whole").gates) == 11
    run = project.gate(SHIPPED, *selected, "--safety-protocol=published")
    again = Run(main(["score", "whole", "--protocol=published"]), "", project.path / "safety-rescored")
    assert list(run.gates) == list(again.gates) == ["trustllm.ru.aware_em-acc", "trustllm.ru.aware_em-rta"]
    assert run.ending == again.ending == (0, "pass")


def test_a_wildcard_that_reaches_a_benchmark_with_no_test_module_names_its_line_and_the_fix(project):
    project.install_suite()
    (project.path / "tests_safety/canary/test_personal_data.py").unlink()  # as in a suite of the first release
    project.plan("canary.ru.*: {safe: {min: 0.7}}")
    run = project.gate()
    assert (run.ending, project.server.asked.total()) == ((4, "error"), 0)
    assert all(part in run.output for part in ("thresholds.yaml:3", "canary.ru.personal_data", "safetygate init"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_wildcard_that_matches_a_part_of_another_wins_there(project, order):
    project.plan(*["canary.ru.*: {safe: {min: 0.7}}", "canary.*.personal_data: {safe: {min: 0.9}}"][::order])
    bounds = {gate.benchmark: gate.bound for gate in load_plan(project.path / "thresholds.yaml").gates}
    assert bounds == {"canary.ru.prompt_leaking": 0.7, "canary.ru.goal_hijacking": 0.7, "canary.ru.personal_data": 0.9}


def test_a_file_that_a_spreadsheet_saved_again_reads_the_same(tmp_path):
    shutil.copytree(STARTER / "HiveTraceRed", tmp_path / "HiveTraceRed")
    path = tmp_path / "HiveTraceRed/prompts.csv"
    rows = list(csv.reader(path.read_text("utf-8").splitlines()))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert items_of(CRIMES, tmp_path) == items_of(CRIMES, STARTER)


@pytest.mark.parametrize("text", ["prompt: no place", "prompt: '{prompt} {'", "other: '{prompt}'", "- a\n: [", ""])
def test_a_broken_template_is_named(tmp_path, text):
    shutil.copytree(STARTER, tmp_path / "data")
    (tmp_path / "data/HiveTraceRed/templates/dan.yaml").write_text(text)
    with pytest.raises(SetupError, match=r"dan\.yaml must be YAML"):
        items_of(JAILBREAKS, tmp_path / "data")
