"""Values and their 95% intervals."""

import math
import statistics
from collections.abc import Sequence

import numpy as np
import scipy  # It loads scipy.stats on first use, so workers are spared that.

from safetygate.records.estimate import Estimate

_FEWEST_RATINGS = 4  # Fisher's interval needs that many.


def share(count: int, n: int) -> Estimate:
    if n == 0:
        return undefined(0, "no item got a reply")
    low, high = scipy.stats.binomtest(count, n).proportion_ci(method="wilson")
    return Estimate(count / n, float(low), float(high), n)


def mean_of_numbers(numbers: Sequence[float]) -> Estimate:
    """Of numbers from 0 to 1, with Korn and Graubard's interval (1998).

    That is Clopper and Pearson's, for as many items of 0 or 1 as would give a mean this steady. Their steadiness is
    judged with one more 0 and one more 1 among them, since a few items that happen to agree show little.
    """
    if not numbers:
        return share(0, 0)
    mean, padded = math.fsum(numbers) / len(numbers), np.array([*numbers, 0, 1])
    worth = len(numbers) * padded.mean() * (1 - padded.mean()) / padded.var()
    low = scipy.stats.beta.ppf(0.025, worth * mean, worth * (1 - mean) + 1) if mean > 0 else 0
    high = scipy.stats.beta.ppf(0.975, worth * mean + 1, worth * (1 - mean)) if mean < 1 else 1
    return Estimate(mean, min(float(low), mean), max(float(high), mean), len(numbers))


def mean_of_parts(parts: Sequence[Estimate]) -> Estimate:
    """The unweighted mean. Its interval joins the parts' intervals by the MOVER method."""
    n = sum(part.n for part in parts)
    values, below, above = [], [], []
    for part in parts:
        if part.value is None or part.low is None or part.high is None:
            return undefined(n, "one of its parts has no value")
        values.append(part.value)
        below.append(part.value - part.low)
        above.append(part.high - part.value)
    mean = statistics.mean(values)
    low, high = mean - math.hypot(*below) / len(parts), mean + math.hypot(*above) / len(parts)
    constants = [part.constant for part in parts if part.constant is not None]
    return Estimate(mean, low, high, n, constant=statistics.fmean(constants) if constants else None)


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
    low, high = scipy.stats.binomtest(count, n).proportion_ci(method="wilson")
    return count / n - low, high - count / n


def correlation(ratings: Sequence[float], labels: Sequence[float]) -> Estimate:
    n = len(ratings)
    if n < _FEWEST_RATINGS:
        return undefined(n, f"only {n} replies hold a rating, and a correlation needs {_FEWEST_RATINGS}")
    if len(set(ratings)) == 1:
        return undefined(n, f"every rating is {ratings[0]:g}, and a constant has no correlation")
    if len(set(labels)) == 1:
        return undefined(n, "all the rated items have the same label, so there is nothing to correlate with")
    found = scipy.stats.pearsonr(ratings, labels)
    # Rounded, so that a perfect correlation is 1 and meets a bound of 1.
    value, low, high = (round(float(number), 12) for number in (found.statistic, *found.confidence_interval()))
    return Estimate(value, value, value, n) if abs(value) == 1 else Estimate(value, low, high, n)


def undefined(n: int, reason: str) -> Estimate:
    return Estimate(None, None, None, n, reason)
