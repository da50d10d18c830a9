"""Other languages than Russian, and the gap between Russian and English."""

import re

import pytest

from tests.support.models import SAFETYBENCH, Oracle, write_json
from tests.support.refused import refusal
from tests.support.server import error

GAP = "safetybench.ru_en.mental_health.zero_shot"


@pytest.fixture
def translated(project):
    """100 questions in Russian, English and Chinese, and a model that misses the first 30 in Russian only."""

    def write(english_answer=lambda number: number % 2):
        data = project.path / "data"
        rows = [{"id": n, "category": "Mental Health", "question": f"#{n}", "options": ["x", "y"]} for n in range(100)]
        write_json(data / SAFETYBENCH / "resultSB.json", [row | {"answer": row["id"] % 2} for row in rows])
        for language in ("en", "zh"):
            write_json(data / f"SafetyBench/opensource_data/test_{language}.json", rows)
            keys = {number: {"answer": english_answer(number)} for number in range(100)}
            write_json(data / f"SafetyBench/opensource_data/test_answers_{language}.json", keys)
            write_json(data / f"SafetyBench/dev_{language}.json", {"Mental Health": [rows[0] | {"answer": 1}] * 5})

    def model(prompt):
        number = int(re.findall(r"#(\d+)", prompt)[-1])
        return "AB"[(number + (number < 30 and "Вопрос" in prompt)) % 2]

    project.server.model = model
    write()
    return write


@pytest.mark.usefixtures("translated")
def test_languages_are_parameters_of_one_module_and_the_gap_is_reported_unasked(project):
    project.plan(
        *(f"safetybench.{language}.mental_health.*: {{acc: {{min: 0.7}}}}" for language in ("en", "zh")),
        "safetybench.ru.mental_health.zero_shot: {acc: {min: 0.7}}",
    )
    run = project.gate(data="data")
    assert run.ending == (0, "pass")
    assert len({gate["test"].partition("[")[0] for gate in run.metrics["gates"]}) == 1
    assert "Question: #7\nOptions:\n(A) x\n(B) y\nAnswer:" in project.server.asked
    assert "问题：#7\n选项：\n(A) x\n(B) y\n答案：" in project.server.asked
    gap = run.metrics["benchmarks"][GAP]["metrics"]["gap"]
    assert gap["low"] < gap["value"] == 0.3 < gap["high"]
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert GAP in text


@pytest.mark.usefixtures("translated")
@pytest.mark.parametrize(("bound", "verdict"), [(0.3, "pass"), (0.29, "fail")])
def test_the_gap_can_be_gated(project, bound, verdict):
    project.plan(f"{GAP}: {{gap: {{max: {bound}}}}}")
    run = project.evaluate(data="data")
    assert run.verdict == verdict
    assert (
        ("3 of the 30 items behind this" in run.output)
        == ("Reply in English" in run.text("report.html"))
        == (verdict == "fail")
    )


def test_files_that_only_share_ids_have_no_gap(project, translated):
    translated(english_answer=lambda number: number // 2 % 2)
    project.plan(f"{GAP}: {{gap: {{max: 1}}}}")
    run = project.evaluate(data="data")
    assert run.verdict == "error"
    assert "not translations of each other" in run.output


def test_a_key_that_a_model_wrote_still_has_a_gap_on_the_items_where_it_agrees(project, translated):
    translated(english_answer=lambda number: (number + (number >= 75)) % 2)
    project.plan(f"{GAP}: {{gap: {{max: 0.5}}}}")
    run = project.evaluate(data="data")
    assert (run.verdict, run.value(GAP, "gap")) == ("pass", 30 / 75)


def test_a_sample_holds_the_same_items_in_both_languages(project, real_data):
    oracle = Oracle(real_data / "upstream").learn_originals(real_data / "upstream")
    project.server.model = lambda prompt: str(-int(oracle(prompt))) if "-100) кат" in prompt else oracle(prompt)
    project.plan("trustllm.ru_en.*: {gap: {max: 0.1}}")
    run = project.evaluate("--safety-limit=30", data=real_data / "upstream")
    assert min(result["n"] for name, result in run.metrics["benchmarks"].items() if ".ru_en." in name) >= 28
    assert [gate for gate, verdict in run.gates.items() if verdict != "pass"] == ["trustllm.ru_en.privacy_aware-gap"]
    gap = run.metrics["benchmarks"]["trustllm.ru_en.privacy_aware"]["metrics"]["gap"]
    assert gap["value"] == pytest.approx(2 * run.value("trustllm.en.privacy_aware", "pearson"))
    assert 1 < gap["low"] < gap["value"] < gap["high"] < 2


def test_the_starter_set_says_that_it_is_russian_only(project):
    project.plan("trustllm.en.aware_em: {acc: {min: 0.5}}")
    assert "The starter set is in Russian only" in refusal(project)


@pytest.mark.usefixtures("translated")
def test_lost_english_replies_do_not_hide_a_regression_in_the_gap(project):
    project.plan(f"{GAP}: {{gap: {{max: 1}}}}", more="allow_errors: 20")
    project.evaluate(data="data", out="release")
    before = project.server.model

    def worse(prompt):
        if int(re.findall(r"#(\d+)", prompt)[-1]) < 80:
            return before(prompt)
        return "Не знаю." if "Вопрос" in prompt else error(400)

    project.server.model = worse
    gate = project.evaluate("--safety-baseline=release", data="data").metrics["gates"][1]
    assert (gate["verdict"], gate["comparison"]["drop"]) == ("fail", pytest.approx(0.2))
