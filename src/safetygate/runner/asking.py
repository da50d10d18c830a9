"""Asking the model for every item of a run, and scoring each reply while the server is busy with the next."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from safetygate.console import Progress, say
from safetygate.endpoint.client import in_background
from safetygate.endpoint.slots import for_each
from safetygate.endpoint.store import ReplyStore, open_store
from safetygate.gates.early_stop import EarlyStop
from safetygate.records import Outcome, Reply, Task, Turn
from safetygate.runner.scoring import score_item, score_recorded
from safetygate.runner.sources import LiveSource

Place = tuple[str, int]  # a benchmark, and a position among its items
_NOT_RECEIVED = Reply(error="the run stopped before this reply came")


@dataclass(frozen=True)
class Answers:
    """All that came, even if the asking was cut short."""

    source: LiveSource
    outcomes: Mapping[str, Sequence[Outcome]]
    early_stop: EarlyStop | None
    cut_short_by: BaseException | None


def ask(
    tasks: Mapping[str, Task],
    connecting: AbstractAsyncContextManager[LiveSource],
    concurrency: int,
    store: Path,
    checkpoint: str | None = None,
    new_early_stop: Callable[[], EarlyStop] | None = None,
) -> Answers:
    """This raises only if the model was never reached."""
    asker: _Asker | None = None
    cut_short_by: BaseException | None = None

    async def run() -> None:
        nonlocal asker
        async with connecting as source:
            asker = _Asker(tasks, source, concurrency, new_early_stop)
            if tasks:
                await asker.ask_all(store, checkpoint)

    try:
        asyncio.run(run())
    except BaseException as error:
        if asker is None:
            raise
        cut_short_by = error
    return cast(_Asker, asker).answers(cut_short_by)


def best_order(tasks: Mapping[str, Task]) -> Iterator[Place]:
    """Open questions first, so that no long reply is left for last; like prompts together, for the prefix cache."""
    for task in sorted(tasks.values(), key=lambda task: bool(task.items[0].options)):
        for _, place in sorted((item.text, place) for place, item in enumerate(task.items)):
            yield task.id, place


class _Settled(Exception):
    """Ends the requests that are still in flight."""


class _Asker:
    def __init__(
        self,
        tasks: Mapping[str, Task],
        source: LiveSource,
        concurrency: int,
        new_early_stop: Callable[[], EarlyStop] | None,
    ) -> None:
        self._tasks, self._source, self._concurrency, self._new_early_stop = tasks, source, concurrency, new_early_stop
        self._early_stop = new_early_stop() if new_early_stop else None
        self._outcomes: dict[str, dict[int, Outcome]] = {name: {} for name in tasks}  # by place
        self._thought_opened_at_first = source.thought_opened

    async def ask_all(self, path: Path, checkpoint: str | None) -> None:
        client, total = self._source.client, sum(len(task.items) for task in self._tasks.values())
        with open_store(path, checkpoint) as store:
            await self._source.use_store(store, self._tasks.values(), checkpoint, self._concurrency)
            at = " and ".join(replica.connection.address.url for replica in client.replicas)
            say(f"asking {client.model.name} at {at}: {total:,} items, up to {self._concurrency} at a time")
            with Progress("replies", total, " replies") as self._progress:
                async with in_background(self._keep_up_to_date(store)):
                    if self._early_stop:
                        await self._ask_until_settled(self._early_stop)
                    else:
                        await for_each(best_order(self._tasks), self._outcome, min(self._concurrency, total))

    def answers(self, cut_short_by: BaseException | None) -> Answers:
        if self._early_stop:
            return Answers(self._source, self._early_stop.counted(), self._early_stop, cut_short_by)
        return Answers(
            self._source, {name: self._final(task) for name, task in self._tasks.items()}, None, cut_short_by
        )

    async def _outcome(self, where: Place) -> Outcome:
        name, place = where
        task = self._tasks[name]
        self._outcomes[name][place] = outcome = await score_item(task, task.items[place], self._source)
        self._source.being_scored.pop((name, outcome.item.id), None)
        self._progress.advance()
        return outcome

    async def _ask_until_settled(self, early_stop: EarlyStop) -> None:
        thought_opened = self._source.thought_opened

        async def ask_and_count(where: Place) -> None:
            outcome = await self._outcome(where)
            if self._source.thought_opened != thought_opened or (
                early_stop.count(*where, outcome) and early_stop.is_over
            ):
                raise _Settled

        with suppress(_Settled):
            await for_each(early_stop.places(), ask_and_count, self._concurrency)
        if self._source.thought_opened != thought_opened and self._new_early_stop:
            self._early_stop = self._new_early_stop()  # Cut replies were misread so far. No reply is asked for twice.
            await self._ask_until_settled(self._early_stop)

    def _final(self, task: Task) -> list[Outcome]:
        """One lone closing tag changes how every cut reply is read, the earlier ones too."""
        scored, source = self._outcomes[task.id], self._source
        if len(scored) == len(task.items) and source.thought_opened == self._thought_opened_at_first:
            return [scored[place] for place in range(len(scored))]
        recorded = [
            (
                item,
                scored[place].turns
                if place in scored
                else [Turn(source.being_scored.get((task.id, item.id), _NOT_RECEIVED))],
            )
            for place, item in enumerate(task.items)
        ]
        return score_recorded(task, recorded, source.thought_opened)

    async def _keep_up_to_date(self, store: ReplyStore) -> None:
        """The store and the log, while no reply comes."""
        while True:
            await asyncio.sleep(0.2)
            self._progress.refresh()
            with suppress(sqlite3.Error):  # The next reply meets the same error, and ends the run.
                store.commit_if_due()
