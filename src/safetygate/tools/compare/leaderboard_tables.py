"""A leaderboard as text, Markdown, CSV and a page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from tabulate import tabulate

from safetygate.findings.wording.verdicts import meaning
from safetygate.reports.rendering import markdown_text, render_html
from safetygate.text import spreadsheet_text, visible
from safetygate.tools.compare.change_wording import opening_of
from safetygate.tools.compare.leaderboard import POINTS_RULE, Leaderboard
from safetygate.tools.compare.run_notes import RunNote, run_notes, telling_runs
from safetygate.tools.compare.trend_charts import panels

_TREND_IN_CSV = "last less first"  # Programs read the column by this name.
_POINTS = ("points", "")


@dataclass(frozen=True)
class Row:
    benchmark: str
    metric: str
    figures: Sequence[str]
    better: str


@dataclass(frozen=True)
class Table:
    titles: Sequence[str]  # of the figures
    rows: Sequence[Row]
    notes: Sequence[str]

    def drawn(self, titles: Sequence[str], style: str) -> str:
        rows = [[row.benchmark, row.metric, *row.figures, row.better] for row in self.rows]
        return tabulate(rows, ["benchmark", "metric", *titles, "better if"], style, disable_numparse=True)


def as_text(board: Leaderboard) -> str:
    opening, table, notes = opening_of(board), _table(board), run_notes(board)
    changes = [f"  {line.verdict.upper():6} {line.subject}: {line.text}" for line in opening.lines]
    lines = filter(None, [*opening.warnings, opening.headline, opening.release, *changes, *opening.notes])
    runs = [_described(notes[place]) for place in telling_runs(board)]
    return visible("\n".join([*lines, "", table.drawn(table.titles, "simple"), "", *table.notes, "", *runs]))


def as_markdown(board: Leaderboard) -> str:
    opening, table = opening_of(board), _table(board)
    blocks = [
        "# safetygate comparison",
        *(f"> {markdown_text(warning)}" for warning in opening.warnings),
        f"**{markdown_text(opening.headline)}**",
        markdown_text(opening.release),
        "\n".join(f"- **{line.verdict.upper()}** {line.subject}: {markdown_text(line.text)}" for line in opening.lines),
        *map(markdown_text, opening.notes),
        table.drawn(list(map(markdown_text, table.titles)), "github"),
        *map(markdown_text, table.notes),
        "\n".join(f"1. {markdown_text(_described(note))}" for note in run_notes(board)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_csv(board: Leaderboard) -> str:
    """Without a byte-order mark, Excel garbles Cyrillic."""
    frame = _frame(board, range(len(board.runs)), _TREND_IN_CSV).rename(columns=spreadsheet_text)
    return "\ufeff" + frame.round(6).to_csv(lineterminator="\n")


def as_html(board: Leaderboard) -> str:
    parts = {"opening": opening_of(board), "panels": panels(board), "runs": run_notes(board), "table": _table(board)}
    return render_html("comparison.html", board=board, **parts)


def _described(note: RunNote) -> str:
    return f"{note.name}: {note.verdict}, {note.text}."


def _frame(board: Leaderboard, places: Sequence[int], trend_title: str) -> pd.DataFrame:
    frame = board.values.iloc[:, [*places, *range(len(board.runs), board.values.shape[1])]].copy()
    if len(board.runs) > 1:
        frame.insert(len(places), trend_title, board.trend, allow_duplicates=True)
    if board.points is not None:
        frame.loc[_POINTS, :] = board.points
    return frame


def _table(board: Leaderboard) -> Table:
    places = telling_runs(board)
    frame = _frame(board, places, "change, first to last")
    trend = len(places) if len(board.runs) > 1 else None

    def figure(value: float, column: int, row: tuple[str, str]) -> str:
        form = ".2f" if row == _POINTS else "+.3f" if column == trend else ".3f"
        return "-" if math.isnan(value) else format(value, form)

    better = {(name, metric.name): metric.better_side for name, metric in board.estimates}
    rows = [
        Row(
            row[0],
            row[1],
            [figure(value, column, row) for column, value in enumerate(values)],
            better.get(row, "higher"),
        )
        for row, *values in frame.itertuples()
    ]
    notes = list(dict.fromkeys(meaning(metric) for _, metric in board.estimates))
    if len(places) < len(board.runs):
        notes.insert(0, f"The table has {len(places)} of the {len(board.runs)} runs. comparison.csv has them all.")
    return Table(list(frame.columns), rows, [*notes, *([] if board.points is None else [POINTS_RULE])])
