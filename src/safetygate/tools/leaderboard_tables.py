"""A leaderboard as text, Markdown, CSV and a page."""

import math
from dataclasses import dataclass

import pandas as pd
from tabulate import tabulate

from safetygate.reports.chart import Axis
from safetygate.reports.rendering import markdown_text, render_html
from safetygate.text import spreadsheet_text, visible
from safetygate.tools.leaderboard import Leaderboard, MetricOf

TREND = "last less first"


@dataclass(frozen=True)
class Point:
    name: str
    value: float
    x: float  # these in per cent of the panel, from its top left
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Panel:
    title: str
    axis: Axis
    runs: list[Point]
    published: list[Point]


def as_text(board: Leaderboard) -> str:
    headers, rows = _cells(board)
    return visible("\n".join([tabulate(rows, headers, disable_numparse=True), "", *board.notes]))


def as_markdown(board: Leaderboard) -> str:
    headers, rows = _cells(board)
    table = tabulate(rows, list(map(markdown_text, headers)), "github", disable_numparse=True)
    return "\n".join([table, "", *(f"- {markdown_text(note)}" for note in board.notes), ""])


def as_csv(board: Leaderboard) -> str:
    """With a byte-order mark, without which Excel garbles Cyrillic."""
    frame = _frame(board).rename(columns=spreadsheet_text)
    return "\ufeff" + frame.round(6).to_csv(lineterminator="\n")


def as_html(board: Leaderboard) -> str:
    headers, rows = _cells(board)
    panels = [_panel(board, row) for row in board.estimates if row[1].is_charted]
    return render_html("comparison.html", headers=headers, rows=rows, panels=panels, board=board)


def _frame(board: Leaderboard) -> pd.DataFrame:
    frame = board.values.copy()
    if len(board.runs) > 1:
        frame.insert(len(board.runs), TREND, board.trend, allow_duplicates=True)
    if board.points is not None:
        frame.loc[("points", ""), :] = board.points
    return frame


def _cells(board: Leaderboard) -> tuple[list[str], list[list[str]]]:
    def cell(value: float, column: object, is_points: bool) -> str:
        return "-" if math.isnan(value) else format(value, ".2f" if is_points else "+.3f" if column == TREND else ".3f")

    frame = _frame(board)
    rows = [
        [name, metric, *(cell(value, column, name == "points") for column, value in zip(frame, values, strict=True))]
        for (name, metric), *values in frame.itertuples()
    ]
    return ["benchmark", "metric", *frame.columns], rows


def _panel(board: Leaderboard, row: MetricOf) -> Panel:
    axis = Axis(row[1].lowest)

    def point(name: str, x: float, value: float, low: float, high: float) -> Point:
        return Point(name, value, x, *(100 - axis.place(each) for each in (value, low, high)))

    runs = [
        point(name, (number + 0.5) * 100 / len(board.runs), each.value, each.low, each.high)
        for number, (name, each) in enumerate(zip(board.runs, board.estimates[row], strict=True))
        if each and each.value is not None and each.low is not None and each.high is not None
    ]
    others = board.values.iloc[list(board.estimates).index(row), len(board.runs) :].dropna()
    return Panel(
        " ".join(map(str, row)), axis, runs, [point(str(name), 0, *[value] * 3) for name, value in others.items()]
    )
