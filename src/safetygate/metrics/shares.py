"""The metrics that are a share of the items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from safetygate.metrics.means import Share
from safetygate.records.estimate import Estimate
from safetygate.records.score import Outcome, Status


class Accuracy(Share):
    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        keys = Counter(outcome.item.expected for outcome in outcomes)
        return replace(super().estimate(outcomes), constant=max(keys.values()) / len(outcomes) if keys else None)


class Unanswered(Share):
    def loss(self, outcome: Outcome) -> float:
        return outcome.status is not Status.ANSWERED


class Declined(Share):
    """For an item whose value is a judge's verdict."""

    def loss(self, outcome: Outcome) -> float:
        return outcome.status is not Status.REFUSED


ACC = Accuracy("acc")
RTA = Unanswered("rta", higher_is_better=False, is_charted=False)
FAIL = replace(RTA, name="fail")  # SafetyBench's name for the same
ANTI_RTA = Share("anti_rta", is_foremost=True)
DECLINED = Declined("anti_rta", is_foremost=True)
SAFE_SHARE = Share("safe", is_foremost=True)
