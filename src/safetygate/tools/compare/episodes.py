"""From the tests of one metric over many runs to its regressions: where each came in, and whether it recovered.

A test near its limit may find a drop at one run and miss the same drop at the next. So a regression is taken to last
for as long as over half of it is there, or its runs are still worse than the first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from safetygate.tools.compare.changes import Change
from safetygate.tools.compare.paired_scores import MetricOf


class Standing(NamedTuple):
    """A run beside the first one that has the metric, on the items that they share."""

    first: float
    own: float
    items: int


@dataclass(frozen=True)
class Track:
    """One metric. Runs are named by their places, from 0."""

    row: MetricOf
    standings: Mapping[int, Standing]
    since_first: Mapping[int, Change]  # at the runs that are worse than the first
    steps: Mapping[int, Change]  # at those that are worse than the run before

    def loss(self, place: int) -> float:
        """Since the first run."""
        first, own, _ = self.standings.get(place, (0, 0, 0))
        return first - own if self.row[1].higher_is_better else own - first


@dataclass(frozen=True)
class Episode:
    track: Track
    change: Change  # the test that found it
    tested: tuple[int, int]  # the two runs of that test
    start: int
    end: int | None  # the run that recovered
    is_below_first: bool  # False if it only gave back some of an earlier gain
    retested: list[int]  # the later runs that have enough of its items to show how it went on

    def covers(self, place: int) -> bool:
        return self.start <= place and (self.end is None or place < self.end)

    @property
    def worst(self) -> int:
        return max([self.tested[1], *filter(self.covers, self.retested)], key=self.track.loss)


def episodes_in(track: Track) -> list[Episode]:
    """A drop inside a regression is one of its own only if it is larger than all that was lost before it."""
    found: list[Episode] = []
    for place in sorted({*track.since_first, *track.steps}):
        going_on = [each for each in found if each.covers(place)]
        is_told = any(each.is_below_first or place not in track.since_first for each in going_on)
        if not is_told or (place in track.steps and track.steps[place].size > track.loss(place - 1) > 0):
            earliest = max(each.end or each.tested[1] for each in found) + 1 if found else 1
            found.append(_episode(track, place, earliest, is_inside_another=is_told))
    return found


def _episode(track: Track, place: int, earliest: int, *, is_inside_another: bool) -> Episode:
    is_step = place in track.steps
    change, reference = (track.steps[place], place - 1) if is_step else (track.since_first[place], 0)
    loss, before = track.loss(place), track.loss(reference)
    is_below_first = place in track.since_first or loss > (loss - before) / 2
    halfway = (loss if is_below_first and not is_inside_another else loss + before) / 2
    start = place
    while not (is_step or change.only_in_probability) and start > earliest and track.loss(start - 1) > halfway > 0:
        start -= 1
    retested = _retested(track, place, change)
    still_worse = {*track.steps, *(() if is_inside_another else track.since_first)}
    end = next((each for each in retested if each not in still_worse and track.loss(each) <= halfway), None)
    return Episode(track, change, (reference, place), start, end, is_below_first, retested)


def _retested(track: Track, place: int, change: Change) -> list[int]:
    """A run that has lost or left out many items may lack just those that got worse."""
    items = track.standings[place].items if place in track.standings else 0
    fewest = items * (1 - change.size / 2)
    return [later for later, standing in track.standings.items() if later > place and standing.items > fewest]
