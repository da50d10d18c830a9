"""What a reader must know of the compared runs themselves."""

from dataclasses import dataclass
from itertools import pairwise

from safetygate.errors import counted, some_of
from safetygate.tools.compare.leaderboard import Leaderboard

_MOST_UNLIKE_NAMED, _MOST_COLUMNS = 3, 7
_MOMENT = "%Y-%m-%d %H:%M:%S"


@dataclass(frozen=True)
class RunNote:
    name: str
    verdict: str
    is_bad: bool  # Some metric is in a regression there.
    text: str


def warnings_about(board: Leaderboard) -> list[str]:
    so = "no points are given" if board.has_published else "a change may not be the model's"
    lines = [f"NOT ALIKE, so {so}: {difference}." for difference in board.unlike[:_MOST_UNLIKE_NAMED]]
    if rest := len(board.unlike[_MOST_UNLIKE_NAMED:]):
        lines[-1] += f" The runs differ at {counted(rest, 'more step')}."
    runs = list(zip(board.runs, board.stored, strict=True))
    steps = pairwise(runs)
    if early := [f"{name} before {other}" for (other, old), (name, new) in steps if new.run.asked < old.run.asked]:
        lines.append(
            f"OUT OF DATE ORDER: you ran {some_of(early)}. The runs are taken in the order that you gave, so give the "
            "oldest checkpoint first."
        )
    if lost := [f"{name} lost {run.lost_replies:,}" for name, run in runs if run.lost_replies]:
        lines.append(f"LOST REPLIES: {some_of(lost)}. The tests leave those items out, but a run's values may be off.")
    return lines


def run_notes(board: Leaderboard) -> list[RunNote]:
    episodes, notes = board.history.episodes if board.history else [], []
    for place, (name, stored) in enumerate(zip(board.runs, board.stored, strict=True)):
        run, worse = stored.run, {each.track.row for each in episodes if each.covers(place)}
        facts = [
            f"{counted(len(worse), 'metric')} worse" if worse else None,
            f"{run.asked:{_MOMENT}} UTC",
            run.model if run.model != name else None,
            None if stored.has_replies else "a compact baseline",
            f"{counted(stored.lost_replies, 'reply', 'replies')} lost" if stored.lost_replies else None,
            f"partial: {'; '.join(run.partial)}" if run.partial else None,
        ]
        notes.append(RunNote(name, stored.verdict or "no verdict", bool(worse), ", ".join(filter(None, facts))))
    return notes


def telling_runs(board: Leaderboard) -> list[int]:
    """The places of the runs that a table has room for: the ends, the one to release, and where a metric turned."""
    last, history = len(board.runs) - 1, board.history
    if not history or len(board.runs) <= _MOST_COLUMNS:
        return list(range(last + 1))
    turns = [place for each in history.episodes for place in (each.start, each.start - 1, each.end) if place]
    return sorted(list(dict.fromkeys([0, last, history.release or 0, *turns]))[:_MOST_COLUMNS])
