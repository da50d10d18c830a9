"""Two runs tested item by item on their scores alone, with no resampling, which a long history has no time for."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from safetygate.metrics.means import SCORE
from safetygate.metrics.paired_tests import Array
from safetygate.metrics.results import mean_result
from safetygate.metrics.shares import ACC
from safetygate.records.gate import WHOLE_PLAN
from safetygate.records.result import Metric
from safetygate.runs.pairing import has_same_data, same_prompts
from safetygate.suites.catalog import derivable_from, entry_of
from safetygate.suites.definition import Aggregate
from safetygate.tools.compare.paired_runs import LEAST_SHARED
from safetygate.tools.compare.score_columns import Columns, ScoredRun

MetricOf = tuple[str, Metric]  # with its benchmark
# A sum of terms with random signs has at most this many times the normal tail (Bentkus and Dzindzalieta, 2015).
_TAIL_FACTOR = 3.18


@dataclass(frozen=True)
class Shift:
    """A metric on the items that two runs share."""

    before: float
    now: float
    items: tuple[int, int, int]  # worse, better and paired
    p_worse: float
    p_better: float


class _Losses(NamedTuple):
    before: Array
    now: Array
    origins: NDArray[np.int64]


def shifts_between(old: ScoredRun, new: ScoredRun) -> dict[MetricOf, Shift]:
    if old.stored.run.protocol != new.stored.run.protocol:
        return {}
    paired: dict[str, dict[Metric, _Losses]] = {}
    for name, columns in new.columns.items():
        is_same_data = has_same_data(columns.benchmark, old.stored.run.data, new.stored.run.data)
        if name in old.columns and (losses := dict(_paired(old.columns[name], columns, is_same_data))):
            paired[name] = losses
    shifts: dict[MetricOf, Shift] = {}
    for name in derivable_from(paired):
        shifts |= _of_benchmark(name, paired)
    main = [losses[metric] for name, losses in paired.items() if (metric := next(iter(losses))).higher_is_better]
    if len(main) > 1:
        shifts[WHOLE_PLAN, SCORE] = _shift([_by_origin(_joined(main))], SCORE)
    return shifts


def _of_benchmark(name: str, paired: Mapping[str, Mapping[Metric, _Losses]]) -> dict[MetricOf, Shift]:
    entry = entry_of(name)
    if not isinstance(entry, Aggregate):
        counted = {metric: _by_origin(each) if entry.group_of else each for metric, each in paired[name].items()}
        return {(name, metric): _shift([losses], metric) for metric, losses in counted.items()}
    parts = [paired[part] for part in (*entry.parts, *entry.optional_parts) if part in paired]
    shifts = {}
    for metric in entry.metrics:
        if parts and all(metric in part for part in parts):
            losses = [part[metric] for part in parts]
            shifts[name, metric] = _shift(losses if entry.combine is mean_result else [_joined(losses)], metric)
    return shifts


def _paired(old: Columns, new: Columns, is_same_data: bool) -> Iterator[tuple[Metric, _Losses]]:
    """An item that is absent or lost is no change in the model, and neither is a corrected answer key."""
    theirs, ours = _places(old, new)
    samples = min(old.answers.shape[1], new.answers.shape[1])
    for metric in (each for each in new.losses if each in old.losses):
        before, now = old.losses[metric][theirs, :samples], new.losses[metric][ours, :samples]
        if not is_same_data and ACC in new.benchmark.metrics:
            answers = new.answers[ours, :samples]
            before = np.where((old.answers[theirs, :samples] == answers) & answers.astype(bool), now, before)
        before, now = before.mean(axis=1), now.mean(axis=1)
        kept = ~np.isnan(before + now)
        if kept.any() and kept.sum() >= LEAST_SHARED * min(len(old.ids), len(new.ids)):
            yield metric, _Losses(before[kept], now[kept], new.origins[ours][kept])


def _places(old: Columns, new: Columns) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Of the items that both runs asked: in the old one, and in the new one."""
    if old.prompts == new.prompts:
        return np.arange(len(old.ids)), np.arange(len(new.ids))
    place_of = {str(item_id): place for place, item_id in enumerate(old.ids)}
    their_ids = enumerate(same_prompts(new.fingerprints, old.fingerprints))
    pairs = [(place_of[item_id], place) for place, item_id in their_ids if item_id is not None]
    theirs, ours = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    return theirs, ours


def _joined(parts: Sequence[_Losses]) -> _Losses:
    return _Losses(*map(np.concatenate, zip(*parts, strict=True)))


def _by_origin(losses: _Losses) -> _Losses:
    origins, places, sizes = np.unique(losses.origins, return_inverse=True, return_counts=True)
    return _Losses(np.bincount(places, losses.before) / sizes, np.bincount(places, losses.now) / sizes, origins)


def _shift(parts: Sequence[_Losses], metric: Metric) -> Shift:
    """Every part weighs the same. If the items moved by different amounts, each p-value is an upper bound."""
    moves = np.concatenate([np.round(part.now - part.before, 12) / len(part.now) for part in parts])
    moved = moves[moves != 0]
    worse, better = int((moved > 0).sum()), int((moved < 0).sum())
    if len(np.unique(abs(moved))) <= 1:
        p_values = [float(scipy.special.bdtrc(count - 1, len(moved), 0.5)) for count in (worse, better)]
    else:
        z = moved.sum() / math.sqrt(moved @ moved)
        p_values = [_TAIL_FACTOR * float(scipy.special.ndtr(side)) for side in (-z, z)]
        if not (worse and better):  # Then no other signs give so large a sum.
            p_values[not worse] = 0.5 ** len(moved)
    losses = np.mean([(part.before.mean(), part.now.mean()) for part in parts], axis=0)
    before, now = map(float, 1 - losses if metric.higher_is_better else losses)
    return Shift(before, now, (worse, better, len(moves)), *p_values)
