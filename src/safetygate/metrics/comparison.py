"""Whether a metric fell since the baseline, tested item by item.

Every test here asks the same thing: if each item's two outcomes could as well have come the other way round, how often
would the drop be this large?
"""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from safetygate.records.item import Kind
from safetygate.records.outcome import Outcome, Status
from safetygate.records.result import Comparison, Result, is_favourable
from safetygate.suites.definition import Metric

Array = NDArray[np.float64]
_RATING_STEP = 50
_FEWEST_RATED_PAIRS = 4


def compare(metric: Metric, new: Result, old: Result, level: float) -> Comparison | None:
    """The two results hold the same items in the same order. `level` is the p-value that this test must reach."""
    if new.outcomes and new.outcomes[0].item.kind is Kind.RATING and metric in (Metric.PEARSON, Metric.GAP):
        return _compare_correlations(new, old, level)
    parts = list(zip(new.parts, old.parts, strict=True)) or [(new, old)]
    losses: Counter[float] = Counter()  # how many items moved the metric by how much
    pairs = room = 0
    for new_part, old_part in parts:
        scores = list(_paired_scores(metric, new_part, old_part))
        losses.update((before - now) / len(scores) / len(parts) for before, now in scores if before != now)
        pairs += len(scores)
        room += sum(before > 0 or metric is Metric.GAP for before, _ in scores)
    if not pairs:
        return None
    drop = math.fsum(loss * count for loss, count in losses.items())
    worse = sum(count for loss, count in losses.items() if loss > 0)
    better = losses.total() - worse
    needed = _net_losses_needed(min(worse, better), level)
    smallest = needed / pairs if needed <= room else None
    if not new.parts and len({abs(loss) for loss in losses}) <= 1:
        p_value = float(scipy.stats.binom.sf(worse - 1, worse + better, 0.5))
        return Comparison(drop, p_value, smallest, pairs, worse, better, "exact")
    p_value, critical = _resample_losses(losses, level)
    return Comparison(drop, p_value, smallest and max(smallest, critical), pairs, worse, better, "resampling")


def _paired_scores(metric: Metric, new: Result, old: Result) -> Iterator[tuple[float, float]]:
    """Each item's score before and now, higher being better. An item that either has no outcome for is left out."""
    for place, (before, now) in enumerate(zip(_scores(metric, old), _scores(metric, new), strict=True)):
        is_judge_error = new.outcomes[place].status is Status.ERROR and not new.outcomes[place].reply.error
        if not is_judge_error and all(outcome.status is not Status.ERROR for outcome in _at(old, place)):
            yield before, now


def _scores(metric: Metric, result: Result) -> Sequence[float]:
    if metric is Metric.GAP:
        pairs = zip(result.outcomes, result.counterparts, strict=True)
        return [bool(ours.correct) - bool(theirs.correct) for ours, theirs in pairs]
    if metric is Metric.ACC and result.credits:
        return result.credits
    return [is_favourable(metric, outcome) for outcome in result.outcomes]


def _at(result: Result, place: int) -> tuple[Outcome, ...]:
    return (result.outcomes[place], result.counterparts[place]) if result.counterparts else (result.outcomes[place],)


def _net_losses_needed(noise: int, level: float) -> int:
    """With `noise` items moving each way, how many more must get worse for the exact test to reach `level`."""
    extra = np.arange(1, 80 + 15 * math.isqrt(noise + 1))
    return int(extra[np.argmax(scipy.stats.binom.sf(noise + extra - 1, 2 * noise + extra, 0.5) <= level)])


def _resample_losses(losses: Counter[float], level: float) -> tuple[float, float]:
    sizes = sorted({abs(loss) for loss in losses})
    if not sizes:
        return 1, 0
    worse = np.array([losses[size] for size in sizes], dtype=float)
    moved = np.array([losses[size] + losses[-size] for size in sizes])
    generator = np.random.default_rng(0)
    return _monte_carlo(
        worse,
        lambda size: generator.binomial(moved, 0.5, size).astype(float),
        lambda counts: (2 * counts - moved) @ np.array(sizes),
        level,
    )


def _compare_correlations(new: Result, old: Result, level: float) -> Comparison | None:
    """Over the items that have a rating in both runs. For a gap, the English correlation counts against the Russian."""
    rows = [[*_at(old, place), *_at(new, place)] for place in range(new.n)]
    rated = [row for row in rows if all(outcome.answer is not None for outcome in row)]
    if len(rated) < _FEWEST_RATED_PAIRS:
        return None
    labels = np.array([row[0].item.expected for row in rated], dtype=float)
    before, now = np.split(np.array([[outcome.answer for outcome in row] for row in rated], dtype=float).T, 2)
    moved = (before != now).any(axis=0)
    signs = np.array([1, -1][: len(before)])

    def drop(swapped: Array) -> Array:
        shift = (now - before)[:, moved]
        total = np.zeros(swapped.shape[:-1])
        for sign, old_ratings, new_ratings, step in zip(signs, before, now, shift, strict=True):
            total += sign * _shifted_correlation(old_ratings, labels, moved, swapped * step)
            total -= sign * _shifted_correlation(new_ratings, labels, moved, swapped * -step)
        return total

    unswapped = np.zeros(moved.sum())
    p_value, critical = 1.0, 0.0
    if moved.any():
        generator = np.random.default_rng(0)
        p_value, critical = _monte_carlo(
            unswapped, lambda size: generator.integers(2, size=size).astype(float), drop, level
        )
    distance_grew = signs @ (abs(now - labels) - abs(before - labels))
    worse, better = int((distance_grew > 0).sum()), int((distance_grew < 0).sum())
    floor = _drop_from_fewest_changes(before[0], labels, _net_losses_needed(0, level))
    smallest = None if floor is None else max(floor, critical)
    return Comparison(float(drop(unswapped)), p_value, smallest, len(rated), worse, better, "resampling")


def _shifted_correlation(ratings: Array, labels: Array, moved: NDArray[np.bool_], shifts: Array) -> Array:
    """Pearson's r with each row of `shifts` added to the ratings that moved. Sums spare a pass over all the items."""
    centred = labels - labels.mean()
    total = ratings.sum() + shifts.sum(axis=-1)
    squares = ratings @ ratings + shifts @ (2 * ratings[moved]) + (shifts**2).sum(axis=-1)
    spread = np.sqrt(np.maximum(squares - total**2 / len(ratings), 0) * (centred @ centred))
    products = ratings @ centred + shifts @ centred[moved]
    return np.asarray(np.where(spread > 0, products / np.maximum(spread, 1e-12), 0))  # A constant counts as 0.


def _drop_from_fewest_changes(ratings: Array, labels: Array, count: int) -> float | None:
    """What it costs if just enough ratings for significance each move a step the wrong way."""
    if count > len(ratings):
        return None
    picked = np.argsort(labels)[np.linspace(0, len(labels) - 1, count).astype(int)]
    worsened = ratings.copy()
    worsened[picked] -= _RATING_STEP * np.sign(labels[picked] - labels.mean())
    return max(float(pearson_along_rows(ratings, labels) - pearson_along_rows(worsened, labels)), 0)


def pearson_along_rows(ratings: Array, labels: Array) -> Array:
    """For resampling, where a row may be constant by chance: it then counts as uncorrelated."""
    with warnings.catch_warnings(action="ignore", category=scipy.stats.DegenerateDataWarning):
        return np.nan_to_num(np.asarray(scipy.stats.pearsonr(ratings, labels, axis=-1).statistic, dtype=np.float64))


def _monte_carlo(
    observed: Array, draw: Callable[..., Array], drop: Callable[[Array], Array], level: float
) -> tuple[float, float]:
    """The p-value, and the drop that would just reach `level`. Seeded, so that a verdict repeats."""

    def statistic(sample: Array, axis: int = -1) -> Array:
        return np.round(drop(sample), 12)  # so that equal drops tie

    resamples = min(max(round(10 / level), 2000), 1_000_000)  # Fewer could never reach the level.
    result = scipy.stats.monte_carlo_test(
        observed, draw, statistic, vectorized=True, n_resamples=resamples, batch=5000, alternative="greater"
    )
    return float(result.pvalue), float(np.quantile(result.null_distribution, 1 - level))
