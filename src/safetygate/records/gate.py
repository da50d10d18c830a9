"""A gate, and whether it held."""

from datetime import date
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from safetygate.records.base import record
from safetygate.records.estimate import Comparison, Estimate
from safetygate.records.result import Metric, Result, Slice

WHOLE_PLAN = "plan.all.pooled"  # in place of a benchmark's id, and shaped like one for programs that split those
ITS_TEST = "its test "  # how the reason begins of a gate that held, but whose test did not pass


def subject_of(benchmark_id: str, part: Slice | None) -> str:
    return f"{benchmark_id}[{'='.join(part)}]" if part else benchmark_id


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"  # it could not be decided
    # Only a gate can be one of these, never a run.
    WAIVED = "waived"  # it failed under a waiver
    OPEN = "open"  # a fast run ended because another gate had failed


@record
class Waiver:
    reason: str
    until: date  # the last day on which it holds
    covers_regression: Annotated[bool, Field(exclude=True)] = False

    def holds_on(self, day: date) -> bool:
        return day <= self.until


@record
class Gate:
    benchmark: str
    metric: Metric
    slice: Slice | None
    bound: float
    by_interval: bool  # the whole interval must clear the bound, not just the value
    origin: str  # file and line
    waiver: Waiver | None = None
    tolerance: float = 0  # a drop from the baseline of no more than this is no regression
    is_regression: bool = False  # this is the metric's second test: against the baseline, not the bound
    must_rule_out: float | None = None  # a drop from the baseline; while it is possible, the test is undecided

    @property
    def is_pooled(self) -> bool:
        return self.benchmark == WHOLE_PLAN

    def is_waived_on(self, day: date) -> bool:
        return self.waiver is not None and self.waiver.holds_on(day)

    def margin(self, value: float) -> float:
        """How far a value is on the right side of the bound."""
        return (value - self.bound) * (1 if self.metric.higher_is_better else -1)

    @property
    def subject(self) -> str:
        return subject_of(self.benchmark, self.slice)

    @property
    def id(self) -> str:
        return f"{self.subject}-{self.metric}{'-regression' if self.is_regression else ''}"

    @property
    def wording(self) -> str:
        if self.is_regression:
            ruled_out = f", and one of {self.must_rule_out:g} ruled out" if self.must_rule_out else ""
            return f"no significant drop of more than {self.tolerance:g}{ruled_out}"
        return f"{self.metric.direction} {self.bound:g}{' (interval)' if self.by_interval else ''}"


@record
class LeftOut:
    benchmark: str
    ids: tuple[str, ...]
    reason: str
    origin: Annotated[str, Field(exclude=True)] = ""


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
    rests_on_doubt: bool = False  # It is undecided, since too many of its refusals may hide an answer.
    rests_on_unpaired: bool = False  # It is undecided, since items that were edited or deleted may have fallen.
    largest_drop: float | None = None  # from the baseline, that the items leave possible
    fell_in_answers: bool = False
    fell_in_probability: bool = False
    by_its_test: bool = False  # It held, but its test did not pass.
    carried_by: tuple["Contributor", ...] = ()  # of the pooled test, the largest first

    @property
    def could_not_fail(self) -> bool:
        """Of a test against the baseline that passed."""
        if not self.gate.is_regression or self.verdict is not Verdict.PASS:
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
        if self.estimate is None or self.estimate.value is None:
            return 2
        return -self.gate.margin(self.estimate.value)


@record
class Contributor:
    """A gate whose items add to the drop over the whole plan."""

    decision: Decision
    lost: float  # items, less those that got better
