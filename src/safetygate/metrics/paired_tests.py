"""Whether a metric fell since the baseline, tested item by item.

Every test here asks the same thing: if each item's two outcomes could as well have come the other way round, how often
would the drop be this large?
"""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import scipy
from numpy.typing import NDArray

from safetygate.records.estimate import Comparison, Spread
from safetygate.records.outcome import RATING_STEP, Outcome

Array = NDArray[np.float64]
_FEWEST_RATED_PAIRS = 4
_MOST_NUMBERS_AT_ONCE = 5_000_000  # With a team's own scores, every item may move by an amount of its own.


def compare_losses(
    parts: Sequence[Sequence[tuple[float, float]]], room: int, level: float, *, is_mean: bool
) -> Comparison | None:
    """`parts` holds each item's loss before and now. `room` is how many of the items could have got worse."""
    losses: Counter[float] = Counter()  # how many items moved the metric by how much
    largest_change = 0.0
    for part in parts:
        changes = [change for before, now in part if (change := round(now - before, 12))]
        losses.update(change / len(part) / len(parts) for change in changes)
        largest_change = max([largest_change, *map(abs, changes)])
    pairs = sum(map(len, parts))
    if not pairs:
        return None
    drop = math.fsum(loss * count for loss, count in losses.items())
    worse = sum(count for loss, count in losses.items() if loss > 0)
    better = losses.total() - worse
    needed = _net_losses_needed(min(worse, better), level)
    smallest = needed * min(largest_change or 1, 1) / pairs if needed <= room else None
    variance = math.fsum(loss**2 * count for loss, count in losses.items())
    step = sum(1 / len(part) for part in parts if part) / len(parts) ** 2
    spread = Spread(variance, step, sum(map(bool, parts)) / len(parts) if is_mean else room / pairs)
    if not is_mean and len({abs(loss) for loss in losses}) <= 1:
        p_value = float(scipy.stats.binom.sf(worse - 1, worse + better, 0.5))
        return Comparison(drop, p_value, smallest, pairs, worse, better, "exact", spread=spread)
    p_value, critical = _resample_losses(losses, level)
    smallest = smallest and max(smallest, critical)
    return Comparison(drop, p_value, smallest, pairs, worse, better, "resampling", spread=spread)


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


def compare_correlations(new: Sequence[Outcome], old: Sequence[Outcome], level: float) -> Comparison | None:
    """Over the items that have a rating in both runs. For a gap, the English correlation counts against the Russian."""
    rows = [[each for side in pair for each in (side, side.counterpart) if each] for pair in zip(old, new, strict=True)]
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
    fewest = _net_losses_needed(0, level)
    floor = _drop_from_fewest_changes(before[0], labels, fewest)
    smallest = None if floor is None else max(floor, critical)
    variance = (critical / scipy.stats.norm.isf(min(level, 0.25))) ** 2
    spread = Spread(variance, max((floor or 0) / fewest, 1 / len(rated)), room=2)
    return Comparison(float(drop(unswapped)), p_value, smallest, len(rated), worse, better, "resampling", spread=spread)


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
    worsened[picked] -= RATING_STEP * np.sign(labels[picked] - labels.mean())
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
    batch = max(min(5000, _MOST_NUMBERS_AT_ONCE // len(observed)), 1)
    result = scipy.stats.monte_carlo_test(
        observed, draw, statistic, vectorized=True, n_resamples=resamples, batch=batch, alternative="greater"
    )
    return float(result.pvalue), float(np.quantile(result.null_distribution, 1 - level))
