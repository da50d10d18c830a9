"""The words that a comparison opens with. The terminal, the Markdown and the page share them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from safetygate.errors import counted, some_of
from safetygate.records.gate import WHOLE_PLAN
from safetygate.runs.formats import Exceptions
from safetygate.tools.compare.changes import Change
from safetygate.tools.compare.episodes import Episode
from safetygate.tools.compare.history import LEVEL, History
from safetygate.tools.compare.leaderboard import Leaderboard
from safetygate.tools.compare.run_notes import warnings_about

_TOGETHER = "all benchmarks together, gated or not"
_MOST_LINES_A_STEP, _MOST_STEPS_IN_A_HEADLINE = 8, 3


@dataclass(frozen=True)
class Line:
    verdict: str
    subject: str
    text: str


@dataclass(frozen=True)
class Opening:
    warnings: list[str]
    headline: str
    release: str = ""
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def opening_of(board: Leaderboard) -> Opening:
    history, names = board.history, board.runs
    if not history:
        return Opening(warnings_about(board), "There is only one run, so no change is tested.")
    by_start: dict[int, list[Episode]] = defaultdict(list)
    for episode in history.episodes:
        by_start[episode.start].append(episode)
    gains = [change for change in history.overall.found if not change.is_worse]
    groups = [[_of_episode(each, names) for each in episodes] for episodes in by_start.values()]
    groups.append([_line(change, _moved(change, names, (0, len(names) - 1))) for change in gains])
    return Opening(
        warnings=warnings_about(board),
        headline=_headline(history, by_start, len(gains), names),
        release=" ".join(_release(history, board)),
        lines=[line for group in groups for line in _shortened(group)],
        notes=list(_method(history, len(names))),
    )


def _headline(history: History, by_start: dict[int, list[Episode]], gains: int, names: Sequence[str]) -> str:
    span = f"from {names[0]} to {names[-1]}"
    if not (history.episodes or history.overall.paired or history.overall.by_intervals):
        return f"Nothing can be compared {span}: no metric has a value in both."
    if not (history.episodes or gains):
        return f"Nothing changed beyond noise {span}."
    if len(names) == 2 or not history.episodes:
        return f"Changed beyond noise {span}: {len(history.episodes)} worse, {gains} better."
    sentences = [_came_in(episodes, names) for episodes in by_start.values()]
    if rest := [names[start] for start in by_start][_MOST_STEPS_IN_A_HEADLINE:]:
        sentences[_MOST_STEPS_IN_A_HEADLINE:] = [f"More came in at {some_of(rest)}."]
    return " ".join(sentences)


def _came_in(episodes: Sequence[Episode], names: Sequence[str]) -> str:
    ends = [each.end for each in episodes if each.end]
    if len(ends) == len(episodes):
        outcome = f"and {names[max(ends)]} has recovered from it"
    else:
        outcome = f"and {'only part of it has' if ends else 'it has not'} recovered"
    return f"A regression came in at {names[episodes[0].start]}, {outcome}."


def _release(history: History, board: Leaderboard) -> Iterator[str]:
    names, place = board.runs, history.release
    latest = f"the latest checkpoint that passes and is no worse than {names[0]}"
    if place and board.stored[place].run.partial:
        yield f"Run the whole plan on {names[place]} before you release it. It is {latest}, but its run was partial."
    elif place:
        yield f"Release {names[place]}: it is {latest}."
    elif place == 0:
        yield f"Stay with {names[0]}: no later checkpoint both passes and is no worse."
    else:
        yield f"There is none to release: no checkpoint both passes and is no worse than {names[0]}."
    if place is not None and (exceptions := _in_words(board.stored[place].exceptions)):
        yield f"Its pass has exceptions: {exceptions}."
    if history.not_in_release:
        yield f"It was not tested on {some_of(list(map(_named, history.not_in_release)))}."
    if history.passed_over:
        passed_over = some_of([names[each] for each in history.passed_over])
        yield f"A test against {names[0]} alone finds a loss in {passed_over}."
    if unknown := [name for name, run in zip(names, board.stored, strict=True) if run.verdict is None]:
        yield f"No verdict is recorded for {some_of(unknown)}."


def _in_words(exceptions: Exceptions) -> str:
    counts = {
        "newly harmful item": exceptions.newly_harmful_items,
        "waived gate": exceptions.waived_gates,
        "left-out item": exceptions.items_left_out,
        "label": exceptions.labels,
    }
    return ", ".join(counted(count, what) for what, count in counts.items() if count)


def _of_episode(episode: Episode, names: Sequence[str]) -> Line:
    text, values = _moved(episode.change, names, episode.tested), episode.track.standings
    if len(names) == 2:
        return _line(episode.change, text)
    if episode.change.only_in_probability:
        text += " The runs between were not tested for that."
    if episode.start < episode.tested[1]:
        text += f" Over half of that was lost by {names[episode.start]}."
    if episode.track.loss(episode.worst) > episode.track.loss(episode.tested[1]) + 0.001:
        text += f" It was worst at {names[episode.worst]}, with {values[episode.worst].own:.3f}."
    if episode.end:
        text += f" It recovered at {names[episode.end]}, with {values[episode.end].own:.3f}."
    elif not episode.is_below_first:
        text += " It only gave back an earlier gain."
    elif (last := len(names) - 1) in episode.retested:
        text += f" It has not fully recovered: {names[last]} has {values[last].own:.3f}."
    elif last > episode.tested[1]:
        text += f" {names[last]} lacks too many of these items to show a recovery."
    return _line(episode.change, text)


def _moved(change: Change, names: Sequence[str], tested: tuple[int, int]) -> str:
    name, metric = change.row
    at_old, at_new = (f" at {names[place]}" if len(names) > 2 else "" for place in tested)
    moved = "went" if change.only_in_probability else "rose" if change.now > change.before else "fell"
    values = f"from {change.before:.3f}{at_old} to {change.now:.3f}{at_new}"
    text = f"{metric} {moved} {values} ({metric.better_side} is better)"
    if change.only_in_probability:
        text += f", which may be noise, but the right options became {'less' if change.is_worse else 'more'} likely"
    if change.items:
        worse, better, pairs = change.items
        text += f". Of {counted(pairs, 'question' if name == WHOLE_PLAN else 'item')}, {worse:,} got worse"
        text += f" and {better:,} better"
    return f"{text}."


def _line(change: Change, text: str) -> Line:
    name = change.row[0]
    return Line("worse" if change.is_worse else "better", _TOGETHER if name == WHOLE_PLAN else name, text)


def _shortened(lines: list[Line]) -> list[Line]:
    if not (rest := lines[_MOST_LINES_A_STEP + 1 :]):
        return lines
    text = f"{some_of(list(dict.fromkeys(line.subject for line in lines[_MOST_LINES_A_STEP:])))}. The charts mark each."
    return [*lines[:_MOST_LINES_A_STEP], Line(rest[0].verdict, f"{len(rest) + 1} more metrics", text)]


def _method(history: History, runs: int) -> Iterator[str]:
    overall = history.overall
    if history.only_by_gate:
        failed = some_of(list(map(_named, history.only_by_gate)))
        yield f"The last run's own gate is stricter than this comparison. It also failed {failed}."
    ways = {"item by item": overall.paired, "by the 95% intervals, which miss more": overall.by_intervals}
    if tested := ", and ".join(f"{counted(len(rows), 'metric')} {way}" for way, rows in ways.items() if rows):
        pairs = " Each run was tested against the first, and against the one before it." if runs > 2 else ""
        yield f"Tested {tested}.{pairs} Noise alone shows a change in at most {LEVEL:.0%} of comparisons."
        yield "Slices are not tested here. Only a run's own gates find a loss that a gain in another slice hides."
    if overall.untested:
        yield f"Only one of the first and the last run has a value for {some_of(list(map(_named, overall.untested)))}."


def _named(row: tuple[str, object]) -> str:
    return f"{row[0]} {row[1]}"
