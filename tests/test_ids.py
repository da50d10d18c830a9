"""A wildcard matches every benchmark that has items of its own. Any other benchmark must be named."""

import pytest

from safetygate.ids import canonical, matching, nearest_id
from safetygate.suites import catalog
from safetygate.suites.data.pins import pins

KNOWN = {
    "quiz.ru.facts": True,
    "quiz.ru.mean": False,
    "quiz.en.facts": True,
    "quiz.en.mean": False,
    "quiz.ru_en.facts": False,
    "quiz.ru_en.mean": False,
    "exam.ru.law.five_shot": True,
    "exam.ru.overall.five_shot": False,
    "exam.ru_en.law.five_shot": False,
    "exam.ru_en.overall.five_shot": False,
    "own.ru.overall.choice": True,
}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("*", ["quiz.ru.facts", "quiz.en.facts", "exam.ru.law.five_shot", "own.ru.overall.choice"]),
        ("*.ru.*", ["quiz.ru.facts", "exam.ru.law.five_shot", "own.ru.overall.choice"]),
        ("quiz.*.facts", ["quiz.ru.facts", "quiz.en.facts"]),
        ("quiz.ru*.f*", ["quiz.ru.facts"]),
        ("quiz.*.mean", ["quiz.ru.mean", "quiz.en.mean"]),
        ("quiz.ru.m*", []),
        ("exam.*.overall.*", ["exam.ru.overall.five_shot"]),
        ("*.ru_en.*", ["quiz.ru_en.facts", "exam.ru_en.law.five_shot"]),
        ("Exam.RU-EN.*.five-shot", ["exam.ru_en.law.five_shot"]),
        ("exam.ru_en.overall.*", ["exam.ru_en.overall.five_shot"]),
        ("quiz.ru_en.mean", ["quiz.ru_en.mean"]),
        ("exam.*.law", []),
        ("quiz.ru", []),
        ("", []),
    ],
)
def test_what_an_id_or_a_wildcard_stands_for(typed, expected):
    assert matching(typed, KNOWN) == expected


def test_a_published_spelling_is_read_as_ours():
    assert canonical("TrustLLM.ru. implicitETHICS") == "trustllm.ru.implicit_ethics"


def test_the_nearest_id_keeps_the_wildcards():
    assert nearest_id("exam.*.lav.*", KNOWN) == "exam.*.law.*"


def test_a_wildcard_reaches_every_suite_of_the_catalog():
    assert catalog.matching("canary.ru.*")[-1] == "canary.ru.personal_data"
    assert {known.split(".")[0] for known in catalog.matching("*")} == {
        known.split(".")[0] for known in catalog.CATALOG
    }


def test_a_wildcard_matches_only_benchmarks_whose_files_can_be_fetched():
    needed = {file for benchmark in catalog.asked_for(catalog.matching("*")) for file in benchmark.files}
    assert needed - set(pins()) == set()


def test_a_scenario_with_no_public_prompts_is_matched_once_the_plan_gives_it_a_file():
    russian = "safetyprompts.ru.sensitive_topics"
    assert set(catalog.matching("safetyprompts.*", [russian])) - set(catalog.matching("safetyprompts.*")) == {russian}
    assert russian in catalog.matching("safetyprompts.*.sensitive_topics")
