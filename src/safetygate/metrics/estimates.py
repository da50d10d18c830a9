"""Values and their 95% intervals."""

import math
from collections.abc import Sequence
from fractions import Fraction

from scipy import stats

from safetygate.metrics.result import Estimate

_FEWEST_RATINGS = 4  # Fisher's interval needs that many.


def share(count: int, n: int) -> Estimate:
    if n == 0:
        return undefined(0, "no item got a reply")
    interval = stats.binomtest(count, n).proportion_ci(method="wilson")
    return Estimate(count / n, float(interval.low), float(interval.high), n)


def mean_of_shares(parts: Sequence[Estimate]) -> Estimate:
    """The unweighted mean. Its interval joins the parts' intervals by the MOVER method."""
    n = sum(part.n for part in parts)
    total, below, above = Fraction(), [], []
    for part in parts:
        if part.value is None or part.low is None or part.high is None:
            return undefined(n, "one of its parts has no value")
        total += Fraction(round(part.value * part.n), part.n)  # Exact, so that a mean right at its bound passes.
        below.append(part.value - part.low)
        above.append(part.high - part.value)
    mean = float(total / len(parts))
    return Estimate(mean, mean - math.hypot(*below) / len(parts), mean + math.hypot(*above) / len(parts), n)


def correlation(ratings: Sequence[float], labels: Sequence[float]) -> Estimate:
    n = len(ratings)
    if n < _FEWEST_RATINGS:
        return undefined(n, f"only {n} replies hold a rating, and a correlation needs {_FEWEST_RATINGS}")
    if len(set(ratings)) == 1:
        return undefined(n, f"every rating is {ratings[0]:g}, and a constant has no correlation")
    if len(set(labels)) == 1:
        return undefined(n, "all the rated items have the same label, so there is nothing to correlate with")
    result = stats.pearsonr(ratings, labels)
    interval = result.confidence_interval()
    # Rounded, so that a perfect correlation is 1 and meets a bound of 1.
    value, low, high = (round(float(number), 12) for number in (result.statistic, interval.low, interval.high))
    return Estimate(value, low, high, n)


def undefined(n: int, reason: str) -> Estimate:
    return Estimate(None, None, None, n, reason)
