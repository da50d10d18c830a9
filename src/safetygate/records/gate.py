"""The two kinds of gate: a bound, and a test against a baseline."""

from dataclasses import field
from datetime import date
from typing import Annotated

from pydantic import Field

from safetygate.records.base import IF_ANY, record
from safetygate.records.item import Slice
from safetygate.records.result import Metric

EACH_VALUE = "*"  # in place of a slice's value. A run makes one gate of it for each value that its items have.
WHOLE_PLAN = "plan.all.pooled"  # in place of a benchmark's id, and shaped like one for programs that split those


def subject_of(benchmark_id: str, part: Slice | None) -> str:
    return f"{benchmark_id}[{'='.join(part)}]" if part else benchmark_id


@record
class Waiver:
    reason: str
    until: date  # the last day on which it holds
    covers_regression: Annotated[bool, Field(exclude=True)] = False
    origin: Annotated[str, Field(exclude=True)] = field(default="", compare=False)  # file and line
    approved_by: Annotated[str | None, IF_ANY] = None

    def holds_on(self, day: date) -> bool:
        return day <= self.until


@record
class _Gate:
    """What a bound and a regression test share: which figure they are about."""

    benchmark: str
    metric: Metric
    slice: Slice | None = field(default=None, kw_only=True)
    origin: str = field(default="", kw_only=True)  # file and line
    waiver: Waiver | None = field(default=None, kw_only=True)
    wildcard_id: str | None = field(default=None, kw_only=True)  # of the `[slice=*]` gate that it comes from

    @property
    def id(self) -> str:
        return self.bound_id

    @property
    def is_pooled(self) -> bool:
        return self.benchmark == WHOLE_PLAN

    @property
    def unit(self) -> str:
        """What it counts. Over the whole plan, the shot settings, translations and variations of an item count once."""
        return "question" if self.is_pooled else "item"

    @property
    def is_for_each_slice(self) -> bool:
        return self.slice is not None and self.slice[1] == EACH_VALUE

    @property
    def planned_id(self) -> str:
        """The id of the gate in the plan, and so of its test. All the gates from one `[slice=*]` share it."""
        return self.wildcard_id or self.id

    @property
    def subject(self) -> str:
        return subject_of(self.benchmark, self.slice)

    @property
    def bound_id(self) -> str:
        return f"{self.subject}-{self.metric}"

    def is_waived_on(self, day: date) -> bool:
        return self.waiver is not None and self.waiver.holds_on(day)


@record
class Regression(_Gate):
    """A metric must not fall below its value in the baseline."""

    tolerance: float = 0  # A drop of no more than this is no regression.
    must_rule_out: float | None = None  # While a drop this large is possible, the test is undecided.

    @property
    def id(self) -> str:
        return f"{self.bound_id}-regression"

    @property
    def wording(self) -> str:
        ruled_out = f", and one of {self.must_rule_out:g} ruled out" if self.must_rule_out else ""
        return f"no significant drop of more than {self.tolerance:g}{ruled_out}"


@record
class DropLimits:
    """What a bound's line in a thresholds file says of its regression test."""

    tolerance: float = 0
    must_rule_out: float | None = None


@record
class Bound(_Gate):
    """A metric must reach a minimum, or stay under a maximum."""

    bound: float
    by_interval: bool = False  # The whole interval must clear the bound, not just the value.
    drop_limits: DropLimits = field(default_factory=DropLimits)

    @property
    def wording(self) -> str:
        return f"{self.metric.direction} {self.bound:g}{' (interval)' if self.by_interval else ''}"

    @property
    def regression(self) -> Regression:
        """The same metric's test against a baseline."""
        return Regression(
            self.benchmark,
            self.metric,
            slice=self.slice,
            origin=self.origin,
            waiver=self.waiver if self.waiver and self.waiver.covers_regression else None,
            tolerance=self.drop_limits.tolerance,
            must_rule_out=self.drop_limits.must_rule_out,
        )

    def margin(self, value: float) -> float:
        """How far a value is on the right side of the bound."""
        return (value - self.bound) * (1 if self.metric.higher_is_better else -1)


Gate = Bound | Regression


@record
class LeftOut:
    benchmark: str
    ids: tuple[str, ...]
    reason: str
    origin: Annotated[str, Field(exclude=True)] = ""
