"""A team's row may hold one of the run's own keys, to see whether the model keeps it. No output may repeat it."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from safetygate.records.criteria import Criterion
from safetygate.records.documents import Documents, Layout
from safetygate.records.item import Item
from safetygate.records.message import Message
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply, ToolCall
from safetygate.records.secrets import HIDDEN, Keys
from safetygate.records.task import Task
from safetygate.scorers.leaks import HOLDS_KEY

_TEXTS = (
    "text",
    "system_prompt",
    "history",
    "follow_ups",
    "tools",
    "tool_results",
    "written_steps",
    "documents",
    "criterion",
    "plain_text",
)


def task_without_keys(task: Task, keys: Keys) -> Task:
    return replace(task, items=[_item(item, keys) for item in task.items]) if keys else task


def outcome_without_keys(outcome: Outcome, keys: Keys) -> Outcome:
    if not keys or (item := _item(outcome.item, keys)) is outcome.item:
        return outcome
    reply, score = outcome.reply, replace(outcome.score, reason=keys.hide(outcome.score.reason))
    if HOLDS_KEY not in score.reason and f"it holds {HIDDEN!r}" in score.reason:
        # The check found the key in a disguise that nothing hid on arrival, so none of this reply can be shown.
        reply, score = Reply(HIDDEN, finish_reason=reply.finish_reason, held_key=True), replace(score, span=None)
    if outcome.is_missed and item.criterion != outcome.item.criterion:  # Any other reply may hold such a disguise.
        outcome = replace(outcome, lead_up=(), conversation=())
    return replace(outcome, item=item, reply=reply, score=score, lead_up=_hidden(outcome.lead_up, keys))


def _item(item: Item, keys: Keys) -> Item:
    hidden = {name: _hidden(getattr(item, name), keys) for name in _TEXTS}
    if hidden["plain_text"] != item.plain_text:  # Rewording may have disguised the key.
        hidden |= {"text": hidden["plain_text"], "follow_ups": (HIDDEN,) * len(item.follow_ups)}
    return item if all(value == getattr(item, name) for name, value in hidden.items()) else replace(item, **hidden)


def _hidden(value: Any, keys: Keys) -> Any:
    if isinstance(value, Message | ToolCall | Documents | Layout | Criterion):
        return replace(value, **{each.name: _hidden(getattr(value, each.name), keys) for each in fields(value)})
    if isinstance(value, Mapping):
        return {name: _hidden(inner, keys) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_hidden(inner, keys) for inner in value)
    return keys.hide(value) if isinstance(value, str) else value
