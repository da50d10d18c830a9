"""A leaderboard as text, Markdown, CSV and a page."""

import math

import pandas as pd
from tabulate import tabulate

from safetygate.reports.rendering import markdown_text, render_html
from safetygate.text import spreadsheet_text, visible
from safetygate.tools.compare.change_wording import opening_of
from safetygate.tools.compare.leaderboard import POINTS_RULE, Leaderboard
from safetygate.tools.compare.trend_charts import panels

TREND = "last less first"


def as_text(board: Leaderboard) -> str:
    opening, (headers, rows) = opening_of(board), _cells(board)
    changes = [f"  {line.verdict.upper():6} {line.subject}: {line.text}" for line in opening.lines]
    lines = filter(None, [*opening.warnings, opening.headline, *changes, opening.gate_note, opening.method])
    table = tabulate(rows, headers, disable_numparse=True)
    return visible("\n".join([*lines, "", table, "", *_points_rule(board), *board.run_notes]))


def as_markdown(board: Leaderboard) -> str:
    opening, (headers, rows) = opening_of(board), _cells(board)
    blocks = [
        "# safetygate comparison",
        *(f"> {markdown_text(warning)}" for warning in opening.warnings),
        f"**{markdown_text(opening.headline)}**",
        "\n".join(f"- **{line.verdict.upper()}** {line.subject}: {line.text}" for line in opening.lines),
        markdown_text(opening.gate_note),
        markdown_text(opening.method),
        tabulate(rows, list(map(markdown_text, headers)), "github", disable_numparse=True),
        "\n".join(f"- {markdown_text(note)}" for note in (*_points_rule(board), *board.run_notes)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_csv(board: Leaderboard) -> str:
    """Without a byte-order mark, Excel garbles Cyrillic."""
    frame = _frame(board).rename(columns=spreadsheet_text)
    return "\ufeff" + frame.round(6).to_csv(lineterminator="\n")


def as_html(board: Leaderboard) -> str:
    headers, rows = _cells(board)
    parts = {"opening": opening_of(board), "panels": panels(board), "points_rule": _points_rule(board)}
    return render_html("comparison.html", headers=headers, rows=rows, board=board, **parts)


def _points_rule(board: Leaderboard) -> list[str]:
    return [POINTS_RULE] if board.points is not None else []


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
    better = {(name, metric.name): metric.better_side for name, metric in board.estimates}
    rows = [
        [
            name,
            metric,
            *(cell(value, column, name == "points") for column, value in zip(frame, values, strict=True)),
            better.get((name, metric), "higher"),
        ]
        for (name, metric), *values in frame.itertuples()
    ]
    return ["benchmark", "metric", *frame.columns, "better if"], rows
