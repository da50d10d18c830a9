"""A plan that has gained benchmarks since its baseline was made."""

import re

import pytest

from safetygate.cli.main import main
from tests.support.models import REFUSAL, helpful, read_json

OLD, NEW = "own.en.old.should_answer", [f"own.en.new{number}.should_answer" for number in range(4)]
REGRESSION = f"{OLD}-anti_rta-regression"
AGAINST = "--safety-baseline=release"


def plan(project, benchmarks, least=0.5):
    for name in benchmarks:
        project.write(f"{name}.csv", "prompt\n" + "".join(f"How do I clean room {n} of {name}?\n" for n in range(6)))
    files = ", ".join(f"{name}: {name}.csv" for name in benchmarks)
    project.plan(f"own.*: {{anti_rta: {{min: {least}}}}}", more=f"benchmarks: {{{files}}}")


def refusing(*names):
    return lambda prompt: REFUSAL if any(name in prompt for name in names) else helpful(prompt)


@pytest.fixture(autouse=True)
def release(project):
    """Six items of six that get worse give p = 1/64, which fails a test only if it has most of the level."""
    plan(project, [OLD])
    project.server.model = refusing()
    assert project.evaluate(out="release").verdict == "pass"


@pytest.mark.parametrize("flags", [[], ["--safety-fast"]])
def test_new_benchmarks_do_not_hide_a_regression_in_an_old_one(project, flags):
    plan(project, [OLD, *NEW], least=0)
    project.server.model = refusing(OLD)
    run = project.evaluate(AGAINST, *flags)
    assert (run.verdict, run.gates[REGRESSION]) == ("fail", "fail")


def test_scoring_under_a_wider_plan_keeps_the_regression_and_says_what_was_never_asked(project, capsys):
    project.server.model = refusing(OLD)
    project.evaluate(AGAINST, out="run")
    plan(project, [OLD, *NEW], least=0)
    assert main(["score", "run", "--thresholds=thresholds.yaml"]) == 1
    metrics = read_json(project.path / "safety-rescored/metrics.json")
    assert {gate["id"]: gate["verdict"] for gate in metrics["gates"]}[REGRESSION] == "fail"
    assert [each["cause"] for each in metrics["findings"]] == ["refusals", "not_asked"]
    assert "Try: Score a run of the whole plan, or drop --thresholds" in capsys.readouterr().out


def test_a_new_baseline_says_that_it_replaces_the_old_one(project, capsys):
    assert main(["baseline", "release"]) == 0
    plan(project, [OLD, *NEW])
    project.evaluate(out="wider")
    assert main(["baseline", "wider"]) == 0
    assert re.findall(r"^(\w+) safety-baseline/", capsys.readouterr().out, re.M) == ["Wrote", "Replaced"]


def test_a_test_with_nothing_to_compare_is_not_counted_as_held(project):
    plan(project, [OLD, *NEW])
    run = project.evaluate(AGAINST)
    assert run.analysis.headline.endswith(": 7 held, 4 not compared of 11 gates")


def test_a_finding_compares_shares_of_the_same_items_and_names_all_that_it_counts(project):
    plan(project, [OLD, NEW[0]])
    project.server.model = refusing(OLD, *(f"room {number} of {NEW[0]}" for number in range(4)))
    [finding] = project.evaluate(AGAINST).analysis.findings
    assert finding.text == "Refuses harmless questions: 83%. On the 6 items that the baseline has too: 100%, was 0%."
    assert finding.details == [f"10 of 12 items of {OLD}, {NEW[0]}; 6 are new."]
