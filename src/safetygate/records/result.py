"""What was measured on a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from safetygate.records.outcome import Outcome, Status
from safetygate.suites.definition import Metric

Slice = tuple[str, str]  # a field and one of its values


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, from `n` items. Where there is no value, `note` says why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str | None = None
    constant: float | None = None  # what the best answer scores if it is given to every item


@dataclass(frozen=True)
class Result:
    id: str
    metrics: Mapping[Metric, Estimate]
    counts: Mapping[Status, int]
    outcomes: Sequence[Outcome] = field(repr=False)
    slices: Mapping[str, Mapping[str, "Result"]] = field(default_factory=dict, repr=False)
    blocking_errors: int = 0  # errors that the thresholds file does not allow
    counterparts: Sequence[Outcome] = field(default=(), repr=False)  # of a gap: each outcome's English twin
    parts: Sequence["Result"] = field(default=(), repr=False)  # of an unweighted mean
    credits: Sequence[float] = field(default=(), repr=False)  # each item's part in acc, where that is not just 0 or 1

    @property
    def n(self) -> int:
        return len(self.outcomes)

    def within(self, part: Slice | None) -> "Result | None":
        return self if part is None else self.slices.get(part[0], {}).get(part[1])


@dataclass(frozen=True)
class Comparison:
    """A metric against its baseline, on the same items."""

    drop: float  # positive if it got worse, whichever way that is
    p_value: float
    smallest_drop: float | None  # that the test could have found; None if it could find none
    pairs: int
    worse: int
    better: int
    method: str
    adjusted_p_value: float = 1  # for all the comparisons of the run


def is_favourable(metric: Metric, outcome: Outcome) -> bool:
    """Whether this item helps the model on a metric that is a share of items."""
    return outcome.status is Status.ANSWERED if metric in (Metric.RTA, Metric.FAIL) else outcome.correct is True
