"""Figures, and how sure they are."""

from typing import Annotated, Literal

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
