"""Whether a gate held, and on what evidence."""

import math
from collections.abc import Mapping
from enum import Enum, StrEnum, auto

from pydantic import SkipValidation

from safetygate.records.base import record
from safetygate.records.estimate import Comparison, Estimate
from safetygate.records.gate import Bound, Gate, Regression
from safetygate.records.item import ItemKey
from safetygate.records.result import Result


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"  # it could not be decided
    # Only a gate can be one of these, never a run.
    WAIVED = "waived"  # it failed under a waiver
    OPEN = "open"  # a fast run ended because another gate had failed


class Override(Enum):
    """Why a gate whose figure held has not passed."""

    DOUBTFUL_REFUSALS = auto()  # Too many of its refusals may hide an answer.
    UNPAIRED_ITEMS = auto()  # Items that were edited or deleted since the baseline may have fallen.
    ITS_TEST = auto()  # Its pytest test failed, or never ran.


@record
class Decision:
    """A decision is the verdict on one gate, with the figures behind it."""

    gate: Gate
    verdict: Verdict
    reason: str
    result: Result | None = None  # of the gate's slice, if it names one
    baseline: Result | None = None
    comparison: Comparison | None = None
    unsure_items: frozenset[ItemKey] = frozenset()  # They would count differently, if read the other way.
    could_turn: bool = False  # Whether it fails depends on how those are read.
    overridden_by: Override | None = None
    largest_drop: float | None = None  # from the baseline, that the items leave possible
    fell_in_answers: bool = False
    fell_in_probability: bool = False
    members: tuple["Member", ...] = ()  # of the pooled test, with the one that lost most first

    @property
    def unsure(self) -> int:
        return len(self.unsure_items)

    @property
    def contributors(self) -> list["Member"]:
        """Those that add to the drop over the whole plan."""
        return [member for member in self.members if member.lost > 0]

    @property
    def had_nothing_to_compare(self) -> bool:
        """Such a test against the baseline blocks nothing, but it has not held."""
        return isinstance(self.gate, Regression) and self.verdict is Verdict.PASS and self.comparison is None

    @property
    def could_not_fail(self) -> bool:
        """Of a test against the baseline that passed."""
        if isinstance(self.gate, Bound) or self.verdict is not Verdict.PASS:
            return False
        return not (self.comparison and (self.comparison.smallest_drop is not None or self.comparison.probabilities))

    @property
    def estimate(self) -> Estimate | None:
        return self.result.metrics[self.gate.metric.name] if self.result else None

    @property
    def baseline_estimate(self) -> Estimate | None:
        return self.baseline.metrics[self.gate.metric.name] if self.baseline else None

    @property
    def shortfall(self) -> float:
        """How far the value is on the wrong side of the bound or the baseline. A missing value is the worst."""
        if self.comparison:
            return self.comparison.drop
        if isinstance(self.gate, Regression) or self.estimate is None or self.estimate.value is None:
            return 2
        return -self.gate.margin(self.estimate.value)

    @property
    def room(self) -> float:
        """How much worse the value of a gate that held could get before the gate failed."""
        if isinstance(self.gate, Bound):
            ends = (self.estimate.low, self.estimate.high) if self.estimate and self.gate.by_interval else ()
            return min((self.gate.margin(end) for end in ends if end is not None), default=-self.shortfall)
        if self.comparison is None or self.comparison.smallest_drop is None:
            return math.inf
        return max(self.comparison.smallest_drop - self.comparison.drop, 0)


@record
class Member:
    """A gate whose items are in the test of the whole plan."""

    decision: Decision
    lost: float  # questions that got worse, minus those that got better
    got_worse: SkipValidation[Mapping[ItemKey, bool]]  # for each item that stands for a question in that test


@record
class RegressionDecision(Decision):
    gate: Regression
