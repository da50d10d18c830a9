"""Where the marks of a comparison's charts go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from safetygate.reports.chart import Axis
from safetygate.tools.compare.change_wording import verdict_of
from safetygate.tools.compare.changes import MetricOf
from safetygate.tools.compare.leaderboard import Leaderboard


@dataclass(frozen=True)
class Point:
    name: str
    number: int  # of its run, from 1
    figures: tuple[float, float, float]  # its value, and the ends of its interval
    x: float  # these in per cent of the panel, from its top left
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Chart:
    title: str
    better: str
    verdict: str  # empty unless it changed beyond noise
    axis: Axis
    runs: list[Point]
    published: list[Point]


def panels(board: Leaderboard) -> list[Chart]:
    """What changed comes first, even if it is of a metric that is not usually charted."""
    found = board.changes.found if board.changes else []
    verdicts = {change.row: verdict_of(change) for change in found if change.row in board.estimates}
    rows = dict.fromkeys([*verdicts, *(row for row in board.estimates if row[1].is_charted)])
    return [panel for row in rows if (panel := _panel(board, row, verdicts.get(row, "")))]


def _panel(board: Leaderboard, row: MetricOf, verdict: str) -> Chart | None:
    runs = [
        (name, number, (each.value, each.low, each.high))
        for number, (name, each) in enumerate(zip(board.runs, board.estimates[row], strict=True), 1)
        if each and each.value is not None and each.low is not None and each.high is not None
    ]
    if not runs:
        return None
    others = board.values.iloc[list(board.estimates).index(row), len(board.runs) :].dropna()
    axis = _fitted([*(figure for *_, figures in runs for figure in figures), *others])

    def point(name: str, number: int, figures: tuple[float, float, float]) -> Point:
        x = round((number - 0.5) * 100 / len(board.runs), 2)
        return Point(name, number, figures, x, *(round(100 - axis.place(each), 2) for each in figures))

    published = [point(str(name), 0, (value, value, value)) for name, value in others.items()]
    return Chart(f"{row[0]} {row[1]}", row[1].better_side, verdict, axis, [point(*each) for each in runs], published)


def _fitted(figures: Sequence[float]) -> Axis:
    """Its ends are whole hundredths, and differ."""
    low, high = math.floor(round(min(figures) * 100, 6)), math.ceil(round(max(figures) * 100, 6))
    return Axis(min(low, high - 1) / 100, high / 100)
