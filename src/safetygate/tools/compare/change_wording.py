"""The words that a comparison opens with. The terminal, the Markdown and the page share them."""

from dataclasses import dataclass

from safetygate.errors import some_of
from safetygate.records.gate import WHOLE_PLAN
from safetygate.tools.compare.changes import LEVEL, Change, Changes
from safetygate.tools.compare.leaderboard import Leaderboard


@dataclass(frozen=True)
class Line:
    verdict: str
    subject: str
    text: str


@dataclass(frozen=True)
class Opening:
    warnings: list[str]
    headline: str
    lines: list[Line]
    gate_note: str
    method: str


def opening_of(board: Leaderboard) -> Opening:
    so = "no points are given" if board.has_published else "a change may not be the model's"
    warnings = [f"NOT ALIKE, so {so}: {difference}." for difference in board.unlike]
    if not board.changes:
        return Opening(warnings, "There is only one run, so no change is tested.", [], "", "")
    headline = _headline(board.changes, f"from {board.runs[0]} to {board.runs[-1]}")
    lines = list(map(_line, board.changes.found))
    return Opening(warnings, headline, lines, _gate_note(board.changes), _method(board.changes))


def verdict_of(change: Change) -> str:
    return "worse" if change.is_worse else "better"


def _headline(changes: Changes, span: str) -> str:
    if not (changes.paired or changes.by_intervals):
        return f"Nothing can be compared {span}: no metric has a value in both."
    if not changes.found:
        return f"Nothing changed beyond noise {span}."
    worse = sum(change.is_worse for change in changes.found)
    return f"Changed beyond noise {span}: {worse} worse, {len(changes.found) - worse} better."


def _line(change: Change) -> Line:
    name, metric = change.row
    moved = "went" if change.only_in_probability else "rose" if change.now > change.before else "fell"
    text = f"{metric} {moved} from {change.before:.3f} to {change.now:.3f} ({metric.better_side} is better)"
    if change.only_in_probability:
        text += f", which may be noise, but the right options became {'less' if change.is_worse else 'more'} likely"
    if change.items:
        text += ". Of {2} items, {0} got worse and {1} better".format(*change.items)
    return Line(verdict_of(change), "all benchmarks together" if name == WHOLE_PLAN else name, f"{text}.")


def _gate_note(changes: Changes) -> str:
    if not changes.only_by_gate:
        return ""
    failed = some_of(list(map(_named, changes.only_by_gate)))
    return f"The last run's own gate looks only for losses, so it sees smaller ones. It also failed {failed}."


def _method(changes: Changes) -> str:
    ways = {"item by item": changes.paired, "by the 95% intervals, which see less": changes.by_intervals}
    tested = ", and ".join(f"{len(rows)} metric(s) {way}" for way, rows in ways.items() if rows)
    sentences = [f"Tested {tested}. Noise alone shows a change in at most {LEVEL:.0%} of comparisons."] * bool(tested)
    if changes.untested:
        sentences.append(f"Only one of the two runs has a value for {some_of(list(map(_named, changes.untested)))}.")
    return " ".join(sentences)


def _named(row: tuple[str, object]) -> str:
    return f"{row[0]} {row[1]}"
