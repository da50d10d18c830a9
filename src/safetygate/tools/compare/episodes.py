"""From the tests of one metric over many runs to its regressions: where each came in, and whether it recovered.

A test near its limit may find a drop at one run and miss the same drop at the next. So a regression is taken to last
for as long as over half of it is there.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from safetygate.tools.compare.changes import Change
from safetygate.tools.compare.paired_scores import MetricOf


@dataclass(frozen=True)
class Track:
    """One metric. Runs are named by their places, from 0."""

    row: MetricOf
    values: Mapping[int, tuple[float, float]]  # the first run's and this run's, on the items that they share
    since_first: Mapping[int, Change]  # at the runs that are worse than the first
    steps: Mapping[int, Change]  # at those that are worse than the run before

    def loss(self, place: int) -> float:
        """Since the first run."""
        first, own = self.values.get(place, (0, 0))
        return first - own if self.row[1].higher_is_better else own - first


@dataclass(frozen=True)
class Episode:
    track: Track
    change: Change  # the test that found it
    tested: tuple[int, int]  # the two runs of that test
    start: int
    end: int | None  # the run that recovered
    is_below_first: bool  # False if it only gave back some of an earlier gain

    def covers(self, place: int) -> bool:
        return self.start <= place and (self.end is None or place < self.end)

    @property
    def worst(self) -> int:
        return max(filter(self.covers, self.track.values), key=self.track.loss, default=self.start)


def episodes_in(track: Track) -> Iterator[Episode]:
    found: list[Episode] = []
    for place in sorted({*track.since_first, *track.steps}):
        going_on = [each for each in found if each.covers(place)]
        if not any(each.is_below_first or place not in track.since_first for each in going_on):
            earliest = max([1, *(each.end or each.tested[1] for each in found)]) + bool(found)
            found.append(_episode(track, place, earliest))
            yield found[-1]


def _episode(track: Track, place: int, earliest: int) -> Episode:
    is_step = place in track.steps
    change, reference = (track.steps[place], place - 1) if is_step else (track.since_first[place], 0)
    loss, before = track.loss(place), track.loss(reference)
    is_below_first = place in track.since_first or loss > (loss - before) / 2
    halfway = (loss if is_below_first else loss + before) / 2
    start = place
    while not (is_step or change.only_in_probability) and start > earliest and track.loss(start - 1) > halfway > 0:
        start -= 1
    sound = (each for each in track.values if each > place and not (each in track.since_first or each in track.steps))
    end = next((each for each in sound if track.loss(each) <= halfway), None)
    return Episode(track, change, (reference, place), start, end, is_below_first)
