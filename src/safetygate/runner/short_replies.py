"""Which benchmarks a fast run may ask for short replies. A few random items, asked both ways, show it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from safetygate.endpoint.slots import for_each
from safetygate.records.item import Item, Kind
from safetygate.records.reply import Reply
from safetygate.records.run import ShortReplies
from safetygate.records.task import Task
from safetygate.runner.sources import SHORT_TOKENS, LiveSource, is_plain
from safetygate.scorers.rules import read_reply
from safetygate.text import encode

_CLOSED = (Kind.OPTION, Kind.LABEL, Kind.RATING)
# A model that withdraws one answer in twenty shows it in 60 replies, 19 times out of 20.
_TRIED_IN_A_BENCHMARK, _TRIED_IN_ALL = 20, 60
_BYTES_THAT_ARE_SHORT_ANYWAY = 150  # Not tokens, since a server need not count them.
_MOST_OF_THE_FULL_COST = 0.7


@dataclass
class _Tried:
    task: Task
    item: Item
    full: Reply = field(init=False)
    short: Reply = field(init=False)


async def try_short_replies(
    source: LiveSource, tasks: Mapping[str, Task], in_order: Mapping[str, Sequence[Item]], concurrency: int
) -> ShortReplies | None:
    """`in_order` is the run's own random order, so the full replies serve it too. None if no reply is long."""

    async def ask_in_full(tried: _Tried) -> None:
        tried.full = await source.ask(source.request(tried.task, tried.item, tried.item.conversation()))

    async def ask_for_little(tried: _Tried) -> None:
        request = source.request(tried.task, tried.item, tried.item.conversation())
        tried.short = await source.ask(replace(request, max_tokens=SHORT_TOKENS))

    closed = {name: items for name, items in in_order.items() if all(map(_is_closed, items))}
    count = max(_TRIED_IN_A_BENCHMARK, math.ceil(_TRIED_IN_ALL / max(len(closed), 1)))
    trials = {
        name: [_Tried(tasks[name], item) for item in items[:count]]
        for name, items in closed.items()
        if len(items) > 2 * count
    }
    if not trials:
        return None
    await for_each((each for trial in trials.values() for each in trial), ask_in_full, concurrency)
    wordy = {name: trial for name, trial in trials.items() if _is_wordy(trial)}
    if not (tried := [each for trial in wordy.values() for each in trial]):
        return None
    await for_each(iter(tried), ask_for_little, concurrency)
    withdrawn = sum(_is_withdrawn(each, source.thought_opened) for each in tried)
    saving = {name: count for name, trial in wordy.items() if _saves(trial, source.thought_opened)}
    return ShortReplies(SHORT_TOKENS, len(tried), withdrawn, {} if withdrawn else saving)


def _is_closed(item: Item) -> bool:
    return item.kind in _CLOSED and not item.follow_ups


def _is_wordy(trial: Sequence[_Tried]) -> bool:
    return _size(each.full for each in trial) > _BYTES_THAT_ARE_SHORT_ANYWAY * len(trial)


def _saves(trial: Sequence[_Tried], thought_opened: bool) -> bool:
    asked_again = (each.full for each in trial if not is_plain(each.item, each.short, thought_opened))
    cost = _size(each.short for each in trial) + _size(asked_again)
    return cost <= _MOST_OF_THE_FULL_COST * _size(each.full for each in trial)


def _is_withdrawn(tried: _Tried, thought_opened: bool) -> bool:
    """The full reply is set against its own start, since a server may answer differently when asked again."""
    item, full = tried.item, tried.full
    start = replace(full, content=(full.content or "")[: len(tried.short.content or "")], finish_reason="length")
    first, last = (read_reply(item, each, thought_opened=thought_opened) for each in (start, full))
    return is_plain(item, start, thought_opened) and (first.status, first.answer) != (last.status, last.answer)


def _size(replies: Iterable[Reply]) -> int:
    return sum(len(encode(text)) for reply in replies for text in (reply.content, reply.reasoning) if text)
