"""What changed beyond noise between two runs, in either direction."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import NormalDist

from safetygate.gates.regression.decisions import decide_regressions
from safetygate.gates.regression.holm import holm_weights
from safetygate.metrics.means import SCORE
from safetygate.records.decision import Decision
from safetygate.records.estimate import Estimate
from safetygate.records.gate import WHOLE_PLAN, Regression
from safetygate.suites.catalog import asked_for
from safetygate.tools.compare.paired_runs import Results
from safetygate.tools.compare.paired_scores import MetricOf, Shift

_SHARE_FOR_INTERVALS = 0.75  # That test is approximate, and at the whole level it raises 5.5% false alarms.
_Z = NormalDist().inv_cdf

EstimatePairs = Mapping[MetricOf, tuple[Estimate | None, Estimate | None]]


@dataclass(frozen=True)
class Change:
    row: MetricOf
    before: float
    now: float
    is_worse: bool
    items: tuple[int, int, int] | None = None  # worse, better and paired; None if it rests on the intervals
    only_in_probability: bool = False

    @property
    def size(self) -> float:
        return abs(self.now - self.before)


@dataclass(frozen=True)
class Changes:
    found: list[Change]  # worse first, then by size
    paired: list[MetricOf]
    by_intervals: list[MetricOf]
    untested: list[MetricOf]  # One of the two runs has no value.

    @property
    def worse(self) -> dict[MetricOf, Change]:
        return {change.row: change for change in self.found if change.is_worse}


def changes_by_items(estimates: EstimatePairs, old: Results, new: Results, level: float) -> Changes:
    """By the gate's own tests. `level` is the chance of any false alarm in one direction."""
    rows = _rows_in_both(estimates)
    level_of_row = level / max(len(rows), 1)
    gates = _gates([row for row in rows if _has_value(old, row) and _has_value(new, row)])
    level = level_of_row * sum(not gate.is_pooled for gate in gates)
    falls, rises = (decide_regressions(gates, *sides, level, date.today()) for sides in ((new, old), (old, new)))
    compared = [(fall, rise) for fall, rise in zip(falls, rises, strict=True) if fall.comparison and rise.comparison]
    paired = {(fall.gate.benchmark, fall.gate.metric) for fall, _ in compared}
    found = [change for fall, rise in compared for change in _by_items(fall, rise)]
    return _with_the_intervals(found, [row for row in rows if row in paired], estimates, level_of_row)


def changes_by_scores(estimates: EstimatePairs, shifts: Mapping[MetricOf, Shift], level: float) -> Changes:
    """A gap is not tested: a change in it shows in one of its two sides, which are."""
    estimates = {row: both for row, both in estimates.items() if not row[1].is_gap}
    rows = _rows_in_both(estimates)
    level_of_row, paired = level / max(len(rows), 1), [row for row in rows if row in shifts]
    gates = [Regression(*row) for row in (*paired, (WHOLE_PLAN, SCORE)) if row in shifts]
    found = []
    for gate, weight in zip(gates, holm_weights(gates), strict=True):
        shift = shifts[row := (gate.benchmark, gate.metric)]
        if min(shift.p_worse, shift.p_better) <= level_of_row * len(paired) * weight:
            found.append(Change(row, shift.before, shift.now, shift.p_worse < shift.p_better, shift.items))
    return _with_the_intervals(found, paired, estimates, level_of_row)


def _rows_in_both(estimates: EstimatePairs) -> list[MetricOf]:
    return [row for row, both in estimates.items() if len(_known(both)) == 2]


def _known(estimates: Sequence[Estimate | None]) -> list[Estimate]:
    return [each for each in estimates if each and each.value is not None]


def _with_the_intervals(
    found: list[Change], paired: list[MetricOf], estimates: EstimatePairs, level_of_row: float
) -> Changes:
    known = {row: _known(both) for row, both in estimates.items()}
    others = [row for row in known if len(known[row]) == 2 and row not in paired]
    found += [change for row in others for change in _by_intervals(row, known[row][0], known[row][1], level_of_row)]
    found.sort(key=lambda change: (not change.is_worse, -change.size))
    return Changes(found, paired, others, [row for row in known if len(known[row]) == 1])


def _has_value(results: Results, row: MetricOf) -> bool:
    estimate = results[row[0]].metrics.get(row[1].name) if row[0] in results else None
    return bool(estimate and estimate.value is not None)


def _gates(rows: Sequence[MetricOf]) -> list[Regression]:
    pooled = [(WHOLE_PLAN, SCORE)] if len(asked_for(name for name, _ in rows)) > 1 else []
    return [Regression(name, metric) for name, metric in (*rows, *pooled)]


def _by_items(fall: Decision, rise: Decision) -> Iterator[Change]:
    before, now = (each.estimate and each.estimate.value for each in (rise, fall))
    counts = fall.comparison
    for decision in (fall, rise):
        if counts and (decision.fell_in_answers or decision.fell_in_probability):
            row, items = (fall.gate.benchmark, fall.gate.metric), (counts.worse, counts.better, counts.pairs)
            yield Change(row, before or 0, now or 0, decision is fall, items, not decision.fell_in_answers)


def _by_intervals(row: MetricOf, old: Estimate, new: Estimate, level: float) -> Iterator[Change]:
    """The sides of the two intervals that face each other, joined as by Newcombe and widened to the level."""
    before, now = old.value or 0, new.value or 0
    facing = (old.high, new.low) if now > before else (old.low, new.high)
    if facing[0] is None or facing[1] is None:
        return
    noise = math.hypot(facing[0] - before, facing[1] - now) * _Z(1 - level * _SHARE_FOR_INTERVALS) / _Z(0.975)
    if abs(now - before) > noise + 1e-6:  # A compact baseline rounds its figures.
        yield Change(row, before, now, (now < before) == row[1].higher_is_better)
