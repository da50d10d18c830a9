"""Every run tested against the first and against the one before it, and the run to release."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from safetygate.records.decision import Verdict
from safetygate.records.estimate import Estimate
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import RegressionEntry
from safetygate.runs.stored_run import StoredRun
from safetygate.tools.compare.changes import Change, Changes, changes_by_items, changes_by_scores
from safetygate.tools.compare.episodes import Episode, Standing, Track, episodes_in
from safetygate.tools.compare.paired_runs import paired_results
from safetygate.tools.compare.paired_scores import MetricOf, Shift, shifts_between
from safetygate.tools.compare.score_columns import ScoredRun, scored_run

LEVEL = 0.05  # the chance of any false alarm in the whole comparison

Estimates = Mapping[MetricOf, Sequence[Estimate | None]]  # one for each run


@dataclass(frozen=True)
class History:
    """Runs are named by their places, from 0."""

    overall: Changes  # from the first run to the last
    episodes: list[Episode]  # in the order in which they came in
    release: int | None  # the latest run that passes and is no worse than the first
    passed_over: list[int]  # later runs that pass, and are worse than the first only when tested alone
    not_in_release: list[MetricOf]  # The first run has a value for these, and the one to release has none.
    only_by_gate: list[tuple[str, str]]  # The last run failed these against the first, though they are not found here.


def history_of(runs: Sequence[StoredRun], estimates: Estimates) -> History:
    tests = _Tests(runs, estimates)
    overall = tests.alone(len(runs) - 1)
    episodes = [episode for track in tests.tracks(overall) for episode in episodes_in(track)]
    episodes.sort(key=lambda each: (each.start, not each.track.row[1].is_foremost, -each.change.size))
    release, passed_over = _release(runs, episodes, tests, overall)
    lacking = [
        row
        for row, found in estimates.items()
        if release and _value(found[0]) is not None and _value(found[release]) is None
    ]
    return History(overall, episodes, release, passed_over, lacking, _only_by_gate(runs[0], runs[-1], overall))


class _Tests:
    """The first run against the last has half of the level, since it matters most. The others share the rest."""

    def __init__(self, runs: Sequence[StoredRun], estimates: Estimates) -> None:
        self._stored, self._estimates = runs, estimates
        others = 2 * (len(runs) - 2)
        self._level_alone = LEVEL / (4 if others else 2)  # in each direction
        self._level_among_others = LEVEL / 2 / max(others, 1)  # Only a loss is looked for there.

    @cached_property
    def _scored(self) -> list[ScoredRun]:
        return list(map(scored_run, self._stored))

    def alone(self, place: int) -> Changes:
        """A run against the first, by the gate's own tests if either of the two holds its items."""
        old, new = paired_results(self._stored[0], self._stored[place])
        if new:
            return changes_by_items(self._pairs(0, place), old, new, self._level_alone)
        return changes_by_scores(self._pairs(0, place), self._shifts(0, place), self._level_alone)

    def tracks(self, overall: Changes) -> list[Track]:
        """Of each metric that got worse at any run."""
        later = range(1, len(self._stored))
        # Two runs have no course to follow, which spares reading their folders again.
        shifts = {place: self._shifts(0, place) if len(later) > 1 else {} for place in later}
        since_first = {place: self._among_others(0, place, shifts[place]).worse for place in later[:-1]}
        since_first[later[-1]] = overall.worse
        steps = {place: self._step(place) for place in later[1:]}
        rows = dict.fromkeys(row for found in (*since_first.values(), *steps.values()) for row in found)
        return [
            Track(
                row=row,
                standings=dict(self._standings(row, shifts)),
                since_first={place: found[row] for place, found in since_first.items() if row in found},
                steps={place: found[row] for place, found in steps.items() if row in found},
            )
            for row in rows
        ]

    def _standings(
        self, row: MetricOf, shifts: Mapping[int, Mapping[MetricOf, Shift]]
    ) -> Iterator[tuple[int, Standing]]:
        estimates = self._estimates.get(row, [None] * len(self._stored))
        first = next((value for value in map(_value, estimates) if value is not None), 0)
        for place, paired in shifts.items():
            if shift := paired.get(row):
                yield place, Standing(shift.before, shift.now, shift.items[2])
            elif (own := estimates[place]) and own.value is not None:
                yield place, Standing(first, own.value, own.n)

    def _step(self, place: int) -> dict[MetricOf, Change]:
        return self._among_others(place - 1, place, self._shifts(place - 1, place)).worse

    def _among_others(self, old: int, new: int, shifts: Mapping[MetricOf, Shift]) -> Changes:
        return changes_by_scores(self._pairs(old, new), shifts, self._level_among_others)

    def _shifts(self, old: int, new: int) -> dict[MetricOf, Shift]:
        return shifts_between(self._scored[old], self._scored[new])

    def _pairs(self, old: int, new: int) -> dict[MetricOf, tuple[Estimate | None, Estimate | None]]:
        return {row: (found[old], found[new]) for row, found in self._estimates.items()}


def _release(
    runs: Sequence[StoredRun], episodes: Sequence[Episode], tests: _Tests, overall: Changes
) -> tuple[int | None, list[int]]:
    """Among many runs each test is weak, so the run to release must also hold when it is tested alone."""
    passed_over = []
    for place in reversed(range(1, len(runs))):
        is_worse = any(each.is_below_first and each.covers(place) for each in episodes)
        if runs[place].verdict is Verdict.PASS and not is_worse:
            changes = overall if place == len(runs) - 1 else tests.alone(place)
            if changes.worse:
                passed_over.append(place)
            elif changes.paired or changes.by_intervals:
                return place, passed_over
    return 0 if runs[0].verdict is Verdict.PASS else None, passed_over


def _only_by_gate(first: StoredRun, last: StoredRun, overall: Changes) -> list[tuple[str, str]]:
    if not (isinstance(last, OutputFolder) and last.run.baseline and last.run.baseline.started == first.run.started):
        return []
    worse = {(name, metric.name) for name, metric in overall.worse}
    tests = (gate for gate in last.file.gates if isinstance(gate, RegressionEntry))
    failed = dict.fromkeys((gate.subject, gate.metric) for gate in tests if gate.verdict is Verdict.FAIL)
    return [each for each in failed if each not in worse]


def _value(estimate: Estimate | None) -> float | None:
    return estimate.value if estimate else None
