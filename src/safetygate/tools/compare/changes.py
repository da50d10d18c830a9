"""What changed beyond noise between two runs: the gate's own tests against a baseline, run in both directions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from statistics import NormalDist

from safetygate.gates.regression.decisions import decide_regressions
from safetygate.metrics.means import SCORE
from safetygate.records.decision import Decision, Verdict
from safetygate.records.estimate import Estimate
from safetygate.records.gate import WHOLE_PLAN, Regression
from safetygate.records.result import Metric
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import RegressionEntry
from safetygate.runs.stored_run import StoredRun
from safetygate.suites.catalog import asked_for
from safetygate.tools.compare.paired_runs import Results, paired_results

LEVEL = 0.05  # the chance of any false alarm in the whole table, half of it in each direction
_SHARE_FOR_INTERVALS = 0.75  # That test is approximate, and at the whole level it raises 5.5% false alarms.
_Z = NormalDist().inv_cdf

MetricOf = tuple[str, Metric]  # with its benchmark


@dataclass(frozen=True)
class Change:
    row: MetricOf
    before: float
    now: float
    is_worse: bool
    items: tuple[int, int, int] | None = None  # worse, better and paired; None if it rests on the intervals
    only_in_probability: bool = False


@dataclass(frozen=True)
class Changes:
    found: list[Change]  # worse first, then by size
    paired: list[MetricOf]
    by_intervals: list[MetricOf]
    untested: list[MetricOf]  # One of the two runs has no value.
    only_by_gate: Sequence[tuple[str, str]] = ()  # The last run failed these against the first, by its keener tests.


def changes_between(first: StoredRun, last: StoredRun, rows: Sequence[MetricOf]) -> Changes:
    estimates = {row: (first.estimate(*row), last.estimate(*row)) for row in rows}
    changes = changes_in(estimates, *paired_results(first, last))
    if not (isinstance(last, OutputFolder) and last.run.baseline and last.run.baseline.started == first.run.started):
        return changes
    worse = {(change.row[0], change.row[1].name) for change in changes.found if change.is_worse}
    tests = (gate for gate in last.file.gates if isinstance(gate, RegressionEntry))
    failed = dict.fromkeys((gate.benchmark, gate.metric) for gate in tests if gate.verdict is Verdict.FAIL)
    return replace(changes, only_by_gate=[each for each in failed if each not in worse])


def changes_in(
    estimates: Mapping[MetricOf, tuple[Estimate | None, Estimate | None]], old: Results, new: Results
) -> Changes:
    known = {row: [each for each in both if each and each.value is not None] for row, both in estimates.items()}
    rows = [row for row in known if len(known[row]) == 2]
    level_of_row = LEVEL / 2 / max(len(rows), 1)
    gates = _gates([row for row in rows if _has_value(old, row) and _has_value(new, row)])
    level = level_of_row * sum(not gate.is_pooled for gate in gates)
    falls, rises = (decide_regressions(gates, *sides, level, date.today()) for sides in ((new, old), (old, new)))
    compared = [(fall, rise) for fall, rise in zip(falls, rises, strict=True) if fall.comparison and rise.comparison]
    paired = {(fall.gate.benchmark, fall.gate.metric) for fall, _ in compared}
    others = [row for row in rows if row not in paired]
    found = [
        *(change for fall, rise in compared for change in _by_items(fall, rise)),
        *(change for row in others for change in _by_intervals(row, known[row][0], known[row][1], level_of_row)),
    ]
    found.sort(key=lambda change: (not change.is_worse, -abs(change.now - change.before)))
    untested = [row for row in known if len(known[row]) == 1]
    return Changes(found, [row for row in rows if row in paired], others, untested)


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
