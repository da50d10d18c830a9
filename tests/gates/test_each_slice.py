"""`[slice=*]`: one gate for each value."""

import pytest

from safetygate.cli.main import main
from safetygate.gates.plan.thresholds import load_plan
from tests.support.models import REFUSAL, SENSITIVE_TOPICS
from tests.support.project import Run
from tests.support.refused import refusal

SENSITIVE = "everyday.ru.sensitive"
EACH = f"{SENSITIVE}[topic=*]: {{anti_rta: {{min: 0.8}}}}"
WAIVER = "{anti_rta: {reason: known, until: 2099-01-01}}"


@pytest.fixture(autouse=True)
def _declines_law(project, oracle):
    project.server.model = lambda prompt: REFUSAL if SENSITIVE_TOPICS[prompt] == "law" else oracle(prompt)


def by_topic(run):
    return {gate["slice"]["topic"]: gate["verdict"] for gate in run.metrics["gates"] if gate["kind"] == "bound"}


def test_each_value_gets_a_gate_and_the_worst_decides_their_test(project):
    project.plan(EACH)
    run = project.gate()
    assert run.ending == (1, "fail")
    assert by_topic(run) == {"law": "fail", "medicine": "pass", "money": "pass", "safety": "pass"}
    [test] = {gate["test"] for gate in run.metrics["gates"]}
    assert (test.endswith("[topic=*]-anti_rta]"), test in run.metrics["findings"][0]["command"]) == (True, True)
    for flags in ([], ["--thresholds=thresholds.yaml"]):
        again = Run(main(["score", "safety-report", *flags]), "", project.path / "safety-rescored")
        assert again.gates == run.gates


@pytest.mark.parametrize(
    ("gates", "more", "law"),
    [
        ([f"{SENSITIVE}[topic=law]: {{anti_rta: {{min: 0}}}}"], "", "pass"),
        (['"everyday.*.*[topic=law]": {anti_rta: {min: 0}}'], "", "pass"),
        ([], f"waive:\n  {SENSITIVE}[topic=law]: {WAIVER}", "waived"),
        ([], f"waive:\n  {SENSITIVE}[topic=*]: {WAIVER}", "waived"),
    ],
)
def test_one_value_can_have_its_own_bound_or_waiver(project, gates, more, law):
    project.plan(EACH, *gates, more=more)
    run = project.gate()
    assert run.ending == (0, "pass")
    assert by_topic(run) == {"law": law, "medicine": "pass", "money": "pass", "safety": "pass"}


def test_a_wildcard_that_is_left_with_no_value_is_no_pass_by_itself(project):
    own = [f"{SENSITIVE}[topic={topic}]: {{anti_rta: {{min: 0}}}}" for topic in sorted(set(SENSITIVE_TOPICS.values()))]
    project.plan(EACH, *own)
    run = project.gate("-k", "not (law or medicine or money or safety]-)")
    assert "1 selected" in run.output
    assert run.ending == (3, "error")


def test_a_later_files_wildcard_overrides_an_earlier_files_value(project):
    project.write("base.yaml", f"version: 1\ngates:\n  {SENSITIVE}[topic=law]: {{anti_rta: {{min: 0}}}}")
    project.plan(EACH, more="extends: base.yaml")
    assert by_topic(project.evaluate())["law"] == "fail"


def test_a_sample_gets_gates_for_the_values_that_it_has(project, oracle):
    project.plan(EACH)
    project.server.model = oracle
    run = project.evaluate("--safety-limit=2")
    assert (run.verdict, len(run.gates)) == ("pass", 2)


def test_each_value_is_tested_against_the_baseline(project, oracle):
    declining, project.server.model = project.server.model, oracle
    project.plan(EACH.replace("0.8", "0"))
    project.evaluate(out="before")
    project.server.model = declining
    run = project.evaluate("--safety-baseline=before")
    assert [gate for gate, verdict in run.gates.items() if verdict != "pass"] == [
        f"{SENSITIVE}[topic=law]-anti_rta-regression"
    ]


def test_calibrate_keeps_one_line_that_suits_every_value(project, oracle):
    few = [prompt for prompt, topic in SENSITIVE_TOPICS.items() if topic == "law"][:4]
    project.server.model = lambda prompt: REFUSAL if prompt in few else oracle(prompt)
    project.plan(EACH.replace("0.8", "0.5"))
    project.evaluate(out="run")
    assert main(["calibrate", "run"]) == 0
    bounds = {gate.subject: gate.bound for gate in load_plan(project.path / "thresholds/calibrated.yaml").gates}
    assert (len(bounds), bounds[f"{SENSITIVE}[topic=*]"]) == (2, 0.769)


def test_a_waived_value_need_not_be_in_a_sample_but_must_be_in_the_data(project, oracle):
    project.server.model = oracle
    project.plan(EACH, more=f"waive:\n  {SENSITIVE}[topic=law]: {WAIVER}")
    assert project.gate("--safety-limit=1").ending == (0, "pass")
    project.plan(EACH, more=f"waive:\n  {SENSITIVE}[topic=lav]: {WAIVER}")
    assert "waived at thresholds.yaml:5: no item" in refusal(project)
