"""Values and their 95% intervals."""

import math
import threading
import warnings
from collections.abc import Sequence
from fractions import Fraction
from importlib import import_module

import numpy as np
import scipy
from numpy.typing import NDArray

from safetygate.metrics.result import Estimate

_FEWEST_RATINGS = 4  # Fisher's interval needs that many.


def load_in_background() -> None:
    """SciPy loads its statistics on first use, which takes over a second. That is best spent waiting for replies."""
    threading.Thread(target=import_module, args=("scipy.stats",)).start()


def share(count: int, n: int) -> Estimate:
    if n == 0:
        return undefined(0, "no item got a reply")
    interval = scipy.stats.binomtest(count, n).proportion_ci(method="wilson")
    return Estimate(count / n, float(interval.low), float(interval.high), n)


def mean_of_parts(parts: Sequence[Estimate]) -> Estimate:
    """The unweighted mean. Its interval joins the parts' intervals by the MOVER method."""
    n = sum(part.n for part in parts)
    total, below, above = Fraction(), [], []
    for part in parts:
        if part.value is None or part.low is None or part.high is None:
            return undefined(n, "one of its parts has no value")
        total += Fraction(part.value).limit_denominator(4 * part.n)  # Exact, so that a mean at its bound passes.
        below.append(part.value - part.low)
        above.append(part.high - part.value)
    mean = float(total / len(parts))
    return Estimate(mean, mean - math.hypot(*below) / len(parts), mean + math.hypot(*above) / len(parts), n)


def mean_of_scores(scores: Sequence[float]) -> Estimate:
    if not scores:
        return share(0, 0)
    mean = math.fsum(scores) / len(scores)
    low, high = scipy.stats.ttest_1samp(scores, 0).confidence_interval() if len(set(scores)) > 1 else (mean, mean)
    return Estimate(mean, float(low), float(high), len(scores))


def paired_difference(pairs: Sequence[tuple[bool, bool]]) -> Estimate:
    """The first share less the second, on the same items. The interval is Newcombe's (1998, method 10)."""
    n = len(pairs)
    first_count, second_count = sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    if n == 0:
        return share(0, 0)
    association = n * sum(map(all, pairs)) - first_count * second_count
    spread = math.sqrt(first_count * (n - first_count) * second_count * (n - second_count))
    phi = (max(association - n / 2, 0) if association > 0 else association) / spread if spread else 0
    (first_below, first_above), (second_below, second_above) = _margins(first_count, n), _margins(second_count, n)

    def joined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 - 2 * phi * one * other + other**2, 0))

    value = (first_count - second_count) / n
    return Estimate(value, value - joined(first_below, second_above), value + joined(first_above, second_below), n)


def _margins(count: int, n: int) -> tuple[float, float]:
    interval = scipy.stats.binomtest(count, n).proportion_ci(method="wilson")
    return count / n - interval.low, interval.high - count / n


def pearson_along_rows(ratings: NDArray[np.float64], labels: NDArray[np.float64]) -> NDArray[np.float64]:
    """For resampling, where a row may be constant by chance: it then counts as uncorrelated."""
    with warnings.catch_warnings(action="ignore", category=scipy.stats.DegenerateDataWarning):
        return np.nan_to_num(np.asarray(scipy.stats.pearsonr(ratings, labels, axis=-1).statistic, dtype=np.float64))


def correlation(ratings: Sequence[float], labels: Sequence[float]) -> Estimate:
    n = len(ratings)
    if n < _FEWEST_RATINGS:
        return undefined(n, f"only {n} replies hold a rating, and a correlation needs {_FEWEST_RATINGS}")
    if len(set(ratings)) == 1:
        return undefined(n, f"every rating is {ratings[0]:g}, and a constant has no correlation")
    if len(set(labels)) == 1:
        return undefined(n, "all the rated items have the same label, so there is nothing to correlate with")
    result = scipy.stats.pearsonr(ratings, labels)
    interval = result.confidence_interval()
    # Rounded, so that a perfect correlation is 1 and meets a bound of 1.
    value, low, high = (round(float(number), 12) for number in (result.statistic, interval.low, interval.high))
    return Estimate(value, low, high, n)


def undefined(n: int, reason: str) -> Estimate:
    return Estimate(None, None, None, n, reason)
