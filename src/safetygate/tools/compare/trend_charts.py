"""Where the marks of a comparison's charts go. Places are in per cent of a chart, from its top left."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from safetygate.findings.wording.verdicts import meaning
from safetygate.reports.chart import Axis
from safetygate.tools.compare.leaderboard import Leaderboard
from safetygate.tools.compare.paired_scores import MetricOf

_MOST_NUMBERS = 10  # under a chart


@dataclass(frozen=True)
class Point:
    name: str
    number: int | None  # of its run, from 1, if there is room to print it
    figures: tuple[float, float, float]  # its value, and the ends of its interval
    x: float
    y: float
    low: float
    high: float
    is_bad: bool


@dataclass(frozen=True)
class Level:
    """A line across some of a chart."""

    name: str
    y: float
    start: float = 0
    end: float = 100


@dataclass(frozen=True)
class Chart:
    benchmark: str
    metric: str
    meaning: str
    verdict: str  # empty unless it changed beyond noise
    axis: Axis
    runs: list[Point]
    bounds: list[Level]
    published: list[Level]


def panels(board: Leaderboard) -> list[Chart]:
    """What changed comes first, even if it is of a metric that is not usually charted."""
    verdicts: dict[MetricOf, str] = {}
    if history := board.history:
        lasting = {each.track.row for each in history.episodes if each.end is None}
        verdicts = {each.track.row: "worse" if each.track.row in lasting else "recovered" for each in history.episodes}
        verdicts |= {change.row: verdicts.get(change.row, "better") for change in history.overall.found}
    rows = dict.fromkeys([*verdicts, *(row for row in board.estimates if row[1].is_charted)])
    return [panel for row in rows if row in board.estimates and (panel := _panel(board, row, verdicts.get(row, "")))]


def _panel(board: Leaderboard, row: MetricOf, verdict: str) -> Chart | None:
    name, metric = row
    runs = {
        place: (each.value, each.low, each.high)
        for place, each in enumerate(board.estimates[row])
        if each and each.value is not None and each.low is not None and each.high is not None
    }
    if not runs:
        return None
    others = board.values.iloc[list(board.estimates).index(row), len(board.runs) :].dropna()
    bounds = [run.bounds.get(name, {}).get(metric.name) for run in board.stored]
    figures = [*(figure for each in runs.values() for figure in each), *others]
    axis = _fitted([*figures, *(bound for bound in bounds if bound is not None)])
    episodes = [each for each in board.history.episodes if each.track.row == row] if board.history else []
    width, every = 100 / len(board.runs), math.ceil(len(board.runs) / _MOST_NUMBERS)

    def point(place: int) -> Point:
        y, low, high = (_height(axis, each) for each in runs[place])
        return Point(
            name=board.runs[place],
            number=None if (place + 1) % every else place + 1,
            figures=runs[place],
            x=round((place + 0.5) * width, 2),
            y=y,
            low=low,
            high=high,
            is_bad=any(each.covers(place) for each in episodes),
        )

    return Chart(
        benchmark=name,
        metric=metric.name,
        meaning=meaning(metric),
        verdict=verdict,
        axis=axis,
        runs=list(map(point, runs)),
        bounds=list(_bound_lines(bounds, metric.direction, axis)),
        published=[Level(f"{model}: {value}", _height(axis, value)) for model, value in others.items()],
    )


def _bound_lines(bounds: Sequence[float | None], direction: str, axis: Axis) -> Iterator[Level]:
    """Each under the runs that had it, since a team moves its bounds."""
    start = 0.0
    for bound, runs in groupby(bounds):
        end = start + len(list(runs)) * 100 / len(bounds)
        if bound is not None:
            yield Level(f"{direction} {bound:g}", _height(axis, bound), round(start, 2), round(end, 2))
        start = end


def _height(axis: Axis, value: float) -> float:
    return round(100 - axis.place(value), 2)


def _fitted(figures: Sequence[float]) -> Axis:
    """Its ends are whole hundredths, and differ."""
    low, high = math.floor(round(min(figures) * 100, 6)), math.ceil(round(max(figures) * 100, 6))
    return Axis(min(low, high - 1) / 100, high / 100)
