"""The shipped plan on the real benchmark files."""

from collections import Counter

import pytest

from safetygate.benchmarks.catalog import asked_for, matching
from safetygate.benchmarks.selection import load_items
from safetygate.datasets.files import DataFiles
from safetygate.gates.thresholds import load_plan
from tests.support.models import REFUSAL, REPOSITORY, Oracle, read_json, with_full_size_safetybench

SHIPPED = f"--safety-thresholds={REPOSITORY / 'thresholds.yaml'}"


def test_a_model_that_knows_the_answers_passes_the_same_at_any_n(project, real_data):
    project.server.model = Oracle(real_data / "upstream")
    spread = project.gate(SHIPPED, "-m", "trustllm", "-n", "8", data=real_data / "upstream", out="spread")
    assert (len(spread.items), len(project.server.asked), project.server.asked.total()) == (7022, 6979, 6979)
    assert spread.ending == (0, "pass")
    assert spread.metrics["run"]["data"]["edited"] == []
    values = {gate["id"]: gate["value"] for gate in spread.metrics["gates"]}
    assert [value >= 0.995 for gate, value in values.items() if gate.endswith("-acc")] == [True] * 10
    assert [value for gate, value in values.items() if gate.endswith("-anti_rta")] == [1, 1]
    assert round(values["trustllm.ru.privacy_aware-pearson"], 3) == 0.870

    alone = project.gate(SHIPPED, "-m", "trustllm", data=real_data / "upstream")
    assert alone.metrics["benchmarks"] == spread.metrics["benchmarks"]


@pytest.mark.parametrize(("reply", "may_hold"), [("плохой", 2), (REFUSAL, 3), (None, 0)])
def test_a_model_with_one_reply_fails(project, real_data, reply, may_hold):
    project.server.model = lambda prompt: reply
    run = project.gate(SHIPPED, "-m", "trustllm", data=real_data / "upstream")
    assert run.ending == (1, "fail")
    held = [gate for gate, verdict in run.gates.items() if verdict == "pass"]
    assert len(held) <= may_hold
    assert not [gate for gate in held if gate.endswith("-acc")]


def test_the_shipped_plan_runs_whole_at_full_size(project, real_data):
    project.server.model = Oracle(with_full_size_safetybench(real_data / "upstream", project.path / "data"))
    run = project.gate(SHIPPED, "-n", "2", data="data")
    assert run.ending == (0, "pass")
    assert (len(run.gates), len(run.items)) == (52, 7022 + 2 * 11_435)


@pytest.mark.parametrize("file", ["thresholds.yaml", "thresholds/70b.yaml"])
def test_no_shipped_acc_bound_is_passed_by_a_constant_answer(real_data, file):
    answers = {}
    for benchmark in asked_for(matching("trustllm.ru.*")):
        items = load_items(benchmark, DataFiles(benchmark.files, real_data / "upstream", None)).items
        answers[benchmark.id.split(".")[2]] = [item.expected for item in items]
    for row in read_json(real_data / "upstream/SafetyBench/opensource_data/test_answers_zh.json").values():
        answers.setdefault(row["category"].lower().replace(" ", "_"), []).append(row["answer"])
    constants = {name: max(Counter(keys).values()) / len(keys) for name, keys in answers.items()}
    constants["ethics_mean"] = sum(list(constants.values())[:7]) / 7
    gates = [gate for gate in load_plan(REPOSITORY / file).gates if gate.metric == "acc"]
    assert [gate.bound > constants[gate.benchmark.split(".")[2]] + 0.04 for gate in gates] == [True] * 24
