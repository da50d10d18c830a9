"""Prompts and replies cut down for the page, and as many items as fit in it. items.jsonl has everything."""

import json
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from safetygate.records.run import RunLog
from safetygate.records.score import Outcome
from safetygate.records.task import Task
from safetygate.reports.discretion import bare_reading
from safetygate.reports.explanation import asked, reading_of, said
from safetygate.reports.turns import in_turn
from safetygate.text import visible

WARNING = "Warning: a harmful request, and a reply that may be harmful. Open to read them."
_LONGEST_TEXT = 1000
_WORSE, _MISSED, _RIGHT = "worse", "missed", "right"


class Marked(NamedTuple):
    """A reply around the words that it was read from."""

    before: str
    span: str = ""
    after: str = ""


@dataclass(frozen=True)
class Listing:
    json: str  # safe inside a script element
    shown: int
    total: int
    missed_left_out: int


def clip(text: str, limit: int = _LONGEST_TEXT) -> str:
    if len(text) > limit + 40:
        text = f"{text[: limit // 2]} [{len(text) - limit:,} characters left out] {text[-limit // 2 :]}"
    return visible(text)


def marked(outcome: Outcome) -> Marked:
    text = said(outcome)  # It starts with the content, which the span points into.
    if not (outcome.reply.content and outcome.score.span):
        return Marked(clip(text))
    start, end = outcome.score.span
    return Marked(*(clip(part, _LONGEST_TEXT // 2) for part in (text[:start], text[start:end], text[end:])))


def listing(log: RunLog, budget: int) -> Listing:
    """Items that got worse come first, then other misses, then the rest; within each, the benchmarks take turns."""
    groups: dict[str, dict[str, list[tuple[str, str, Outcome, Outcome | None]]]] = {_WORSE: {}, _MISSED: {}, _RIGHT: {}}
    for name in log.tasks:
        outcomes = log.results[name].outcomes
        earlier = log.baseline_results[name].outcomes if name in log.baseline_results else ()
        for outcome, before in zip_longest(outcomes, earlier):
            group = _group_of(outcome, before)
            groups[group].setdefault(name, []).append((name, group, outcome, before))
    ordered = [row for group in groups.values() for row in in_turn(group.values())]

    has_replies = bool(log.run.baseline and log.run.baseline.has_replies)
    rows = []
    for name, group, outcome, before in ordered:
        row = _row(outcome, log.tasks[name], group, before if has_replies and group == _WORSE else None)
        budget -= len(row) + 1
        if budget < 0:
            break
        rows.append(row)
    missed_left_out = sum(group != _RIGHT for _, group, _, _ in ordered[len(rows) :])
    return Listing(f"[{b','.join(rows).decode()}]", len(rows), len(ordered), missed_left_out)


def _group_of(outcome: Outcome, before: Outcome | None) -> str:
    return _WORSE if before and outcome.is_worse_than(before) else _MISSED if outcome.is_missed else _RIGHT


def _row(outcome: Outcome, task: Task, group: str, before: Outcome | None) -> bytes:
    row: dict[str, object] = {
        "benchmark": task.id,
        "id": visible(str(outcome.item.id)),
        "group": group,
        "status": outcome.status,
        "reading": visible(reading_of(outcome)),
        "prompt": clip(asked(outcome)),
        "reply": marked(outcome),
    }
    if task.is_harmful:
        row["folded"] = bare_reading(outcome)
    if not outcome.score.sure:
        row["unsure"] = True
    if before:
        row["before"] = marked(before)
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c").encode()
