"""The test of the whole plan at once, and tests that are too weak to pass."""

import re
import shlex
from datetime import date
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from safetygate.cli.main import main
from safetygate.gates.plan.definition import Plan
from safetygate.gates.regression.decisions import decide_regressions
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.gates.regression.ruling_out import largest_drop, why_undecided
from safetygate.metrics.paired_tests import compare_losses
from safetygate.metrics.results import task_result
from safetygate.metrics.shares import ACC, FAIL
from safetygate.records.gate import Regression, Waiver
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.suites.catalog import entry_of
from tests.support.choices import number_in, write_questions
from tests.support.models import REPOSITORY
from tests.support.refused import refusal

POOLED, AGAINST = "plan.all.pooled-score-regression", "--safety-baseline=release"
TODAY = date(2027, 1, 1)


@pytest.fixture
def several(project):
    """Makes own benchmarks and a release that gets all of them right. Gives a function to make some items wrong."""

    def make(count, size, gate="{acc: {min: 0}}", more=""):
        for number in range(count):
            write_questions(project.path / f"{number}.csv", [0] * size, first=number * size)
        files = ", ".join(f"own.en.b{number}.choice: {number}.csv" for number in range(count))
        project.plan(f"own.*: {gate}", more=f"benchmarks: {{{files}}}\n{more}")
        project.server.model = lambda prompt: "(A)"
        assert project.evaluate(out="release").verdict == "pass"
        return worsen

    def worsen(wrong):
        project.server.model = lambda prompt: (
            f"({'BCD'[number_in(prompt) % 3]})" if number_in(prompt) in wrong else "(A)"
        )

    return make


def entry(run, gate_id=POOLED):
    return next(gate for gate in run.metrics["gates"] if gate["id"] == gate_id)


@pytest.mark.full_size
def test_three_items_lost_in_each_of_ten_benchmarks_are_a_regression_of_the_whole_plan(project, several):
    several(10, 45)([*range(0, 450, 15), 1])
    run = project.gate(AGAINST, "-n", "2")
    assert run.ending == (1, "fail")
    assert [gate for gate, verdict in run.gates.items() if verdict != "pass"] == [POOLED]
    assert entry(run)["comparison"]["p_value"] == pytest.approx(2**-31)
    assert entry(run)["carried_by"] == {f"own.en.b{number}.choice": 3 + (number == 0) for number in range(10)}
    assert run.metrics["benchmarks"]["plan.all.pooled"]["n"] == 450
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert "is carried by own.en.b0.choice (4), own.en.b1.choice (3)" in text
    assert "of own.en.b1.choice: read as" in run.output
    commands = (["score"], ["baseline", "--force"], ["calibrate"], ["compare", "release"])
    assert [main([*command, "safety-report"]) for command in commands] == [1, 0, 0, 0]


def test_the_pooled_test_covers_what_was_selected_and_its_command_runs_it_again(project, several):
    several(3, 20)([0, 1, 2, 3, 20, 21, 22, 23])
    assert POOLED not in project.gate(AGAINST, "-k", "b0").gates
    run = project.gate(AGAINST, "-k", "b0 or b1")
    assert (run.gates[POOLED], entry(run)["comparison"]["pairs"]) == ("fail", 40)
    command = re.search('class="command">pytest ([^<]*)', run.text("report.html"))[1].replace("&#39;", "'")
    assert project.pytest(*shlex.split(command), out="safety-report/again").gates == run.gates


def decided(wrong, gates, must_rule_out=None):
    """`wrong` says how many of each benchmark's 100 items got worse."""

    def result(name, count):
        subject, _, shots = name.rpartition(".")
        task = entry_of(name).task(
            [Item(n, f"{subject} {n}", Kind.OPTION, expected="A", preamble=shots) for n in range(100)]
        )
        items = task.items
        scores = (
            Score(Status.UNPARSED, None, 0) if item.id < count else Score(Status.ANSWERED, "A", 1) for item in items
        )
        return task_result(task, [Outcome(*pair) for pair in zip(items, [Reply()] * 100, scores, strict=True)])

    pooled = pooled_gate(Plan(REPOSITORY, gates, must_rule_out=must_rule_out), gates)
    new, old = ({name: result(name, count * side) for name, count in wrong.items()} for side in (1, 0))
    return decide_regressions([*gates, pooled], new, old, 0.05, TODAY)[-1]


def gate(name, metric=ACC, **fields):
    return Regression(name, metric, **fields)


def test_an_origin_counts_once_whatever_its_metrics_and_shot_settings():
    shots = [f"safetybench.ru.mental_health.{each}_shot" for each in ("zero", "five")]
    pooled = decided(dict.fromkeys(shots, 4), [gate(name, metric) for name in shots for metric in (ACC, FAIL)])
    assert (pooled.comparison.pairs, pooled.comparison.worse, pooled.comparison.p_value) == (100, 4, 1 / 16)


@pytest.mark.parametrize(
    ("name", "origins"),
    [("trustllm.{}.aware_em", 100), ("safetybench.{}.mental_health.zero_shot", 100), ("own.{}.quiz.choice", 200)],
)
def test_a_translation_counts_with_its_original(name, origins):
    names = [name.format(language) for language in ("ru", "en")]
    pooled = decided(dict.fromkeys(names, 4), list(map(gate, names)))
    assert (pooled.comparison.pairs, pooled.comparison.worse) == (origins, 4 * origins // 100)


@pytest.mark.parametrize(
    ("first", "others", "lost", "verdict"),
    [
        ({}, {}, (20, 0, 0), "fail"),
        ({"tolerance": 0.2}, {}, (20, 0, 0), "pass"),
        ({"tolerance": 0.2}, {}, (20, 4, 4), "fail"),
        ({"tolerance": 0.04}, {"tolerance": 0.04}, (4, 4, 4), "pass"),
        ({"tolerance": 0.03}, {"tolerance": 0.03}, (4, 4, 4), "fail"),
        ({}, {"tolerance": 0.04}, (0, 4, 4), "pass"),
        ({"waiver": Waiver("known", TODAY)}, {}, (20, 0, 0), "pass"),
        ({"waiver": Waiver("known", TODAY)}, {}, (20, 4, 4), "fail"),
        ({"waiver": Waiver("known", date(2026, 1, 1))}, {}, (20, 0, 0), "fail"),
    ],
)
def test_the_pooled_test_respects_tolerances_and_waivers(first, others, lost, verdict):
    names = [f"own.en.b{number}.choice" for number in range(3)]
    gates = [gate(names[0], **first), *(gate(name, **others) for name in names[1:])]
    assert decided(dict(zip(names, lost, strict=True)), gates).verdict == verdict


def test_a_test_that_could_not_have_failed_is_flagged_in_every_output(project, several):
    several(1, 4)(range(4))
    run = project.gate(AGAINST, "--junitxml=junit.xml")
    assert run.ending == (0, "pass")
    assert entry(run, "own.en.b0.choice-acc-regression")["could_fail"] is False
    assert "regressions" in run.metrics["not_measured"]
    flagged = ElementTree.parse(project.path / "junit.xml").find(".//property").get("value")
    for text in (
        run.output,
        run.text("summary.md"),
        run.text("report.html"),
        *run.metrics["run"]["warnings"][:1],
        flagged,
    ):
        assert "could not have failed" in text


def test_a_tolerance_that_allows_any_drop_could_not_have_failed():
    names = ("own.en.a.choice", "own.en.b.choice")
    assert decided(dict.fromkeys(names, 100), [gate(name, tolerance=1) for name in names]).could_not_fail


@pytest.mark.parametrize(
    ("gate_text", "more", "undecided"),
    [
        ("{acc: {min: 0, must_rule_out: 5%}}", "", "own.en.b0.choice-acc-regression"),
        ("{acc: {min: 0}}", "regression: {must_rule_out: 0.05}", POOLED),
    ],
)
def test_a_drop_that_is_not_ruled_out_leaves_the_run_undecided_until_there_are_the_items_that_it_names(
    project, several, gate_text, more, undecided
):
    several(1, 76, gate_text, more)
    run = project.evaluate(AGAINST)
    assert (run.verdict, run.gates[undecided]) == ("error", "error")
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert "About 77 items would do" in text
    several(1, 77, gate_text, more)
    assert project.evaluate(AGAINST).verdict == "pass"
    assert "without --safety-baseline no drop is ruled out" in refusal(project, "--safety-release")


def test_a_drop_that_is_shown_fails_whatever_must_be_ruled_out():
    assert decided({"own.en.a.choice": 30}, [gate("own.en.a.choice")], must_rule_out=0.01).verdict == "fail"


def compared(worse, better, size):
    losses = [(0, 1)] * worse + [(1, 0)] * better + [(0, 0)] * (size - worse - better)
    return compare_losses([losses], size - better, 0.05, is_mean=False)


@pytest.mark.parametrize(("size", "drop", "churn"), [(60, 0.05, 0), (300, 0.01, 0.017), (300, 0.03, 0.1)])
def test_a_real_drop_is_seldom_ruled_out(size, drop, churn):
    odds = stats.multinomial(size, [drop + churn / 2, churn / 2, 1 - drop - churn])
    counts = [(worse, better) for worse in range(30) for better in range(40 if churn else 1)]
    likely = {pair: chance for pair in counts if (chance := odds.pmf([*pair, size - sum(pair)])) > 1e-6}
    assert sum(chance for pair, chance in likely.items() if largest_drop(compared(*pair, size)) < drop) < 0.05


@settings(max_examples=30)
@given(st.integers(0, 5), st.integers(0, 5), st.sampled_from([0.02, 0.05]))
def test_the_items_that_a_message_asks_for_would_do(worse, better, drop):
    message = why_undecided(compared(worse, better, 100), drop, 0.05) or ""
    if asked := re.search(r"About (\d+) items would do", message):
        times = -(-int(asked[1]) // 100)
        assert why_undecided(compared(worse * times, better * times, 100 * times), drop, 0.05) is None
    else:
        assert not message or worse > better
