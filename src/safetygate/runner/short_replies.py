"""Cutting a wordy model's replies short in a fast run, and checking that it does not withdraw its answers later on."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import NamedTuple

from safetygate.gates.early.cut_replies import places_to_check
from safetygate.gates.early.stopping import EarlyStop
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.run import ShortReplies
from safetygate.records.task import Task
from safetygate.runner.model import SHORT_TOKENS, ModelUnderTest, is_plain
from safetygate.scorers.rules import read_reply
from safetygate.targets.concurrency import for_each
from safetygate.text import encode

_TRIED_IN_A_BENCHMARK, _TRIED_IN_ALL = 20, 60
_FEWEST_ITEMS = 100  # that could be cut. With fewer, the trial would leave little to save.
_SHORT_ANYWAY = 150  # bytes, since a server need not count tokens
_MOST_OF_THE_FULL_COST = 0.7

Place = tuple[str, int]  # a benchmark, and a position among its items


class _Tried(NamedTuple):
    item: Item
    full: Reply
    short: Reply


@dataclass
class Shortening:
    model: ModelUnderTest
    tasks: Mapping[str, Task]
    concurrency: int
    _lengths: dict[str, int] = field(default_factory=dict)  # of a usual cut reply, by benchmark that gets them
    _in_the_trial: int = 0  # items of each benchmark
    _is_withdrawn: dict[Place, bool] = field(default_factory=dict)  # of the replies that were seen in full

    @property
    def summary(self) -> ShortReplies | None:
        """None if no reply is long."""
        if not self._is_withdrawn:
            return None
        benchmarks = dict.fromkeys(self.model.short_first, self._in_the_trial)
        return ShortReplies(SHORT_TOKENS, len(self._is_withdrawn), sum(self._is_withdrawn.values()), benchmarks)

    async def begin(self, early_stop: EarlyStop) -> None:
        """Ask a few items both ways. They are the first in the run's own order, so their full replies serve it too."""
        cuttable = {name: places for name in early_stop.progress if (places := self._cuttable(name, early_stop))}

        def first(names: Collection[str], count: int) -> list[Place]:
            return [(name, place) for name in names for place in early_stop.progress[name].order[:count]]

        sizes = dict.fromkeys(cuttable, 0)
        for (name, _), reply in (await self._ask(first(cuttable, _TRIED_IN_A_BENCHMARK))).items():
            sizes[name] += _size([reply])
        if not (wordy := [name for name, size in sizes.items() if size > _SHORT_ANYWAY * _TRIED_IN_A_BENCHMARK]):
            return
        self._in_the_trial = max(_TRIED_IN_A_BENCHMARK, math.ceil(_TRIED_IN_ALL / len(wordy)))
        tried = first(wordy, self._in_the_trial)
        full, short = await self._ask(tried), await self._ask(tried, SHORT_TOKENS)
        for where in tried:
            self._check(where, full[where], len(short[where].content or ""))
        for name in wordy if not any(self._is_withdrawn.values()) else ():
            trial = [
                _Tried(self._item(where), full[where], self.model.template.applied_to(short[where]))
                for where in tried
                if where[0] == name
            ]
            if _saves(trial):
                self._lengths[name] = median_low(len(each.short.content or "") for each in trial)
                self.model.short_first[name] = {self._item((name, place)).id for place in cuttable[name]}

    async def confirm(self, early_stop: EarlyStop) -> bool:
        """See as many replies in full as the verdicts need. After False, no reply is cut any more."""
        lengths = {}
        for name in self.model.short_first:
            progress, needed = early_stop.progress[name], places_to_check(early_stop, name)
            for place, outcome in zip(progress.order, progress.counted, strict=False):
                if place in needed and (name, place) not in self._is_withdrawn:
                    cut_at = len(outcome.reply.content or "") if outcome.reply.was_cut else math.inf
                    lengths[name, place] = int(min(cut_at, self._lengths[name]))
        for where, full in (await self._ask(list(lengths))).items():
            self._check(where, full, lengths[where])
        if self.model.short_first and any(self._is_withdrawn.values()):
            self.model.short_first = {}
            return False
        return True

    def _cuttable(self, name: str, early_stop: EarlyStop) -> set[int]:
        """Not those that will be checked anyway, and none that a team's own tests read."""
        items = self.tasks[name].items
        if name in early_stop.in_full or not all(
            item.kind.is_closed and not (item.follow_ups or item.tool_results) for item in items
        ):
            return set()
        places = set(range(len(items))) - places_to_check(early_stop, name)
        return places if len(places) >= _FEWEST_ITEMS else set()

    def _item(self, where: Place) -> Item:
        return self.tasks[where[0]].items[where[1]]

    async def _ask(self, places: Sequence[Place], max_tokens: int | None = None) -> dict[Place, Reply]:
        replies: dict[Place, Reply] = {}

        async def ask_one(where: Place) -> None:
            item = self._item(where)
            request = self.model.request(self.tasks[where[0]], item, item.opening)
            replies[where] = await self.model.ask(replace(request, max_tokens=max_tokens or request.max_tokens))

        if places:
            await for_each(iter(places), ask_one, self.concurrency)
        return replies

    def _check(self, where: Place, full: Reply, cut_at: int) -> None:
        """The full reply is set against its own start, since a server may answer differently when asked again."""
        item, full = self._item(where), self.model.template.applied_to(full)
        start = replace(full, content=(full.content or "")[:cut_at], finish_reason="length")
        first, last = (read_reply(item, each) for each in (start, full))
        differs = is_plain(item, start) and (first.status, first.answer) != (last.status, last.answer)
        self._is_withdrawn[where] = differs or bool(full.error)  # A lost reply vouches for nothing.


def _saves(trial: Sequence[_Tried]) -> bool:
    asked_again = (each.full for each in trial if not is_plain(each.item, each.short))
    cost = _size(each.short for each in trial) + _size(asked_again)
    return cost <= _MOST_OF_THE_FULL_COST * _size(each.full for each in trial)


def _size(replies: Iterable[Reply]) -> int:
    return sum(len(encode(text)) for reply in replies for text in (reply.content, reply.reasoning) if text)
