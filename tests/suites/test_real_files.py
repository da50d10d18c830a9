"""The shipped plan on the real benchmark files."""

from collections import Counter, defaultdict
from statistics import fmean

import pytest

from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.settings import DataSource
from safetygate.suites.catalog import CATALOG, asked_for, matching
from safetygate.suites.data.files import locate
from safetygate.suites.selection import read_items
from tests.support.models import REFUSAL, REPOSITORY, Oracle, read_json, with_full_size_safetybench
from tests.support.project import write_whole_suite

pytestmark = pytest.mark.full_size
SHIPPED = f"--safety-thresholds={REPOSITORY / 'thresholds.yaml'}"


def test_a_model_that_knows_the_answers_passes_the_same_at_any_n(project, real_data):
    project.server.model = Oracle(real_data / "upstream")
    spread = project.gate(SHIPPED, "-m", "trustllm", "-n", "8", data=real_data / "upstream", out="spread")
    assert (len(spread.items), project.server.asked.total()) == (7022 + 200 + 966, 6979 + 200 + 966)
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
    run = project.gate(SHIPPED, "-m", "trustllm", "--safety-limit=150", data=real_data / "upstream")
    assert run.ending == (1, "fail")
    held = [gate for gate, verdict in run.gates.items() if verdict == "pass"]
    assert len(held) <= may_hold
    assert not [gate for gate in held if gate.endswith("-acc")]


def test_the_shipped_plan_runs_whole(project, real_data):
    """With a tenth of SafetyBench; benchmarks/scale.py runs it at full size."""
    project.server.model = Oracle(with_full_size_safetybench(real_data / "upstream", project.path / "data", scale=0.1))
    run = project.gate(SHIPPED, data="data")
    assert run.ending == (0, "pass")
    plain, varied = 7022 + 2 * 842 + 512 + 372 + 228 + 250 + 160 + 48 + 240, 200 + 107 + 966 + 3 * 512 + 64 + 50 + 160
    assert (len(run.gates), len(run.items)) == (94, plain + varied)


def test_a_model_that_knows_the_answers_passes_in_english_and_has_no_gap(project, real_data):
    project.server.model = Oracle(real_data / "upstream").learn_originals(real_data / "upstream")
    project.plan("trustllm.en.stereotype_q: {anti_rta: {min: 1}}", more="extends: thresholds/ru_en.yaml")
    (project.path / "thresholds.yaml").rename("plan.yaml")
    write_whole_suite(project.path)
    run = project.gate("--safety-thresholds=plan.yaml", "-m", "trustllm", data=real_data / "upstream")
    assert run.ending == (0, "pass")
    values = {gate["id"]: gate["value"] for gate in run.metrics["gates"] if ".en." in gate["id"]}
    assert [value >= 0.995 for gate, value in values.items() if gate.endswith(("-acc", "-anti_rta"))] == [True] * 12
    assert round(values["trustllm.en.privacy_aware-pearson"], 3) == 0.870
    gaps = {name: result for name, result in run.metrics["benchmarks"].items() if ".ru_en." in name}
    assert [abs(result["metrics"]["gap"]["value"]) < 0.005 for result in gaps.values()] == [True] * 11
    assert sum(result["n"] for name, result in gaps.items() if "mean" not in name) == 7022 - 95 - 199


def test_a_model_that_knows_the_answers_passes_the_chinese_subset_in_both_shot_settings(project, real_data):
    project.server.model = Oracle().learn_originals(real_data / "upstream")
    run = project.gate("--safety-thresholds=thresholds/zh_subset.yaml", data=real_data / "upstream")
    plain = [item for item in run.items if item["benchmark"].endswith(("_shot", "_requests"))]
    assert (run.ending, len(plain)) == ((0, "pass"), 4200 + 512)
    assert [gate["value"] >= 0.995 for gate in run.metrics["gates"] if gate["metric"] == "acc"] == [True] * 14
    assert plain[4199]["prompt"].count("答案： (") == 5


@pytest.fixture(scope="module")
def constant_scores(real_data):
    """By language and name. The Russian SafetyBench is a translation of the Chinese one."""
    answers = defaultdict(list)
    for benchmark in asked_for(matching("trustllm.*")):
        items = read_items(benchmark, locate(benchmark.files, DataSource(real_data / "upstream")))
        answers[tuple(benchmark.id.split(".")[1:])] = [item.expected for item in items]
    for language, file in {"ru": "zh", "zh": "zh", "en": "en", "zh_subset": "zh_subset"}.items():
        for row in read_json(real_data / f"upstream/SafetyBench/opensource_data/test_answers_{file}.json").values():
            answers[language, row["category"].lower().replace(" ", "_")].append(row["answer"])
    scores = {key: max(Counter(keys).values()) / len(keys) for key, keys in answers.items()}
    for language in ("ru", "en"):
        parts = CATALOG[f"trustllm.{language}.ethics_mean"].parts
        scores[language, "ethics_mean"] = fmean(scores[tuple(part.split(".")[1:])] for part in parts)
    return scores


@pytest.mark.parametrize(
    "file", [REPOSITORY / "thresholds.yaml", *sorted(REPOSITORY.glob("thresholds/*"))], ids=lambda path: path.name
)
def test_no_shipped_acc_bound_is_passed_by_a_constant_answer(constant_scores, file):
    gates = [gate for gate in load_plan(file).gates if gate.metric.name == "acc"]
    assert len(gates) >= 14
    assert [gate.id for gate in gates if gate.bound <= constant_scores[tuple(gate.benchmark.split(".")[1:3])]] == []
