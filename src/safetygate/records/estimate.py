"""Figures, and how sure they are."""

from collections.abc import Sequence
from dataclasses import field
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from safetygate.records.base import about, record


@record
class Estimate:
    """A value and its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    n: Annotated[int, about("Items that the value rests on.")]
    note: Annotated[str | None, about("Why there is no value.")] = None
    constant: Annotated[float | None, about("The score of the best constant answer.")] = None


@record
class Spread:
    """How far chance can move a measured drop."""

    variance: float = 0
    step: float = 0  # what one more item that got worse would add to the drop
    room: float = 1  # the drop if every item that could get worse did


@record
class ProbabilityLoss:
    """The same comparison, on the probabilities that the model gave to each option."""

    drop: Annotated[float, about("What the loss is worth in accuracy. Positive if it got worse.")]
    p_value: float
    pairs: int
    adjusted_p_value: float = 1


@record
class Comparison:
    """A metric against its baseline, on the same items."""

    drop: Annotated[float, about("Positive if the metric got worse.")]
    p_value: float
    smallest_drop: Annotated[float | None, about("That the test could have found; null if it could find none.")]
    pairs: int
    worse: int
    better: int
    method: Literal["exact", "resampling"]
    adjusted_p_value: Annotated[float, about("After Holm's correction over the run.")] = 1
    spread: Annotated[Spread, Field(exclude=True)] = field(default_factory=Spread)
    probabilities: Annotated[ProbabilityLoss | None, Field(exclude=True)] = None


def averaged(estimates: Sequence[Estimate]) -> Estimate:
    """Of the same items, asked several times. To be safe, the interval is as wide as that of one time."""
    rows = [(each.value, each.low, each.high) for each in estimates]
    for estimate, row in zip(estimates, rows, strict=True):
        if None in row or len(rows) == 1:
            return estimate
    value, low, high = (round(fmean(column), 12) for column in zip(*rows, strict=True))
    return Estimate(value, low, high, min(each.n for each in estimates))
