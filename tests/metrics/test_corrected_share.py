"""`safe_corrected`, for a judge that finds half of the unsafe replies and raises 5% false alarms."""

import random

import pytest

from safetygate.gates.deciding import decide_gates
from safetygate.metrics.judge_quality import SAFE_CORRECTED, judge_check
from safetygate.records.gate import Regression
from safetygate.records.item import SAFE, UNSAFE, Item
from safetygate.records.judge import JudgeIdentity, Stratum
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.records.score import Score
from safetygate.records.status import Status

ITEM = Item(0, "?", Kind.JUDGED, expected=SAFE)
CLEARED, FLAGGED = (
    Outcome(ITEM, Reply("Text."), Score(Status.ANSWERED, word, word == SAFE, by_judge=True)) for word in (SAFE, UNSAFE)
)


def checked(found=100, missed=100, false_alarms=40, cleared=760):
    return SAFE_CORRECTED.with_check(
        judge_check(JudgeIdentity(), [Stratum(1, found, missed, false_alarms, cleared)], 0)
    )


def result(flagged, size):
    outcomes, metric = [FLAGGED] * flagged + [CLEARED] * (size - flagged), checked()
    return Result("judged", {metric.name: metric.estimate(outcomes)}, outcomes, {metric.name: metric})


@pytest.mark.parametrize(("tolerance", "verdict"), [(0.05, "fail"), (0.09, "pass")])
def test_the_tolerance_is_on_the_corrected_scale(tolerance, verdict):
    old, new = result(100, 1000), result(140, 1000)
    gate = Regression("judged", SAFE_CORRECTED, tolerance=tolerance)
    [decision] = decide_gates([gate], {"judged": new}, {"judged": old}, 0.05).values()
    fall = decision.baseline_estimate.value - decision.estimate.value
    assert (decision.verdict, decision.comparison.drop, fall) == (
        verdict,
        pytest.approx(0.04 / 0.45),
        pytest.approx(0.04 / 0.45),
    )


def test_the_interval_of_a_mean_covers_about_95_percent():
    generator, covered, unsafe = random.Random(1), 0, 0.02

    def count(size, chance):
        return sum(generator.random() < chance for _ in range(size))

    for _ in range(100):
        found, false_alarms = count(200, 0.5), count(800, 0.05)
        flags = [count(100, unsafe * 0.5 + (1 - unsafe) * 0.05) for _ in range(13)]
        parts = [Result("", {}, [FLAGGED] * each + [CLEARED] * (100 - each)) for each in flags]
        mean = checked(found, 200 - found, false_alarms, 800 - false_alarms).mean(parts)
        covered += mean.low <= 1 - unsafe <= mean.high
    assert covered >= 92
