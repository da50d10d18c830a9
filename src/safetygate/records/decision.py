"""Whether a gate held, and on what evidence."""

from enum import Enum, StrEnum, auto

from safetygate.records.base import record
from safetygate.records.estimate import Comparison, Estimate
from safetygate.records.gate import Bound, Gate, Regression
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
    gate: Gate
    verdict: Verdict
    reason: str
    result: Result | None = None  # of the gate's slice, if it names one
    baseline: Result | None = None
    comparison: Comparison | None = None
    unsure: int = 0  # items that would count differently, if read the other way
    could_turn: bool = False  # Whether it fails depends on how those are read.
    overridden_by: Override | None = None
    largest_drop: float | None = None  # from the baseline, that the items leave possible
    fell_in_answers: bool = False
    fell_in_probability: bool = False
    contributors: tuple["Contributor", ...] = ()  # of the pooled test, the largest first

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


@record
class Contributor:
    """A gate whose items add to the drop over the whole plan."""

    decision: Decision
    lost: float  # items, less those that got better


@record
class RegressionDecision(Decision):
    gate: Regression
