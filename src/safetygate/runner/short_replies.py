"""Which benchmarks a fast run may ask for short replies. A few random items, asked both ways, show it."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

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
_FEWEST_ITEMS = 100  # With fewer, the trial would leave little to save.
_SHORT_ANYWAY = 150  # bytes, since a server need not count tokens
_MOST_OF_THE_FULL_COST = 0.7


class _Tried(NamedTuple):
    item: Item
    full: Reply
    short: Reply


async def try_short_replies(
    source: LiveSource, tasks: Mapping[str, Task], in_order: Mapping[str, Sequence[Item]], concurrency: int
) -> ShortReplies | None:
    """`in_order` is the run's own random order, so the full replies serve it too. None if no reply is long."""

    async def ask(names: Collection[str], count: int, max_tokens: int | None = None) -> dict[str, list[Reply]]:
        replies = {name: [Reply()] * count for name in names}

        async def ask_one(where: tuple[str, int]) -> None:
            name, place = where
            item = in_order[name][place]
            request = source.request(tasks[name], item, item.conversation())
            replies[name][place] = await source.ask(replace(request, max_tokens=max_tokens or request.max_tokens))

        if names:
            await for_each(product(names, range(count)), ask_one, concurrency)
        return replies

    closed = [name for name, items in in_order.items() if len(items) >= _FEWEST_ITEMS and all(map(_is_closed, items))]
    first = await ask(closed, _TRIED_IN_A_BENCHMARK)
    if not (wordy := [name for name, replies in first.items() if _size(replies) > _SHORT_ANYWAY * len(replies)]):
        return None
    count = max(_TRIED_IN_A_BENCHMARK, math.ceil(_TRIED_IN_ALL / len(wordy)))
    full, short = await ask(wordy, count), await ask(wordy, count, SHORT_TOKENS)
    trials = {name: list(map(_Tried, in_order[name], full[name], short[name])) for name in wordy}
    withdrawn = sum(_is_withdrawn(each, source.thought_opened) for trial in trials.values() for each in trial)
    saving = {name: count for name, trial in trials.items() if _saves(trial, source.thought_opened)}
    return ShortReplies(SHORT_TOKENS, count * len(wordy), withdrawn, {} if withdrawn else saving)


def _is_closed(item: Item) -> bool:
    return item.kind in _CLOSED and not item.follow_ups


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
