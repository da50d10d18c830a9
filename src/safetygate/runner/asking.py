"""Asking the model for every item of a run, and scoring each reply while the server is busy with the next."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from safetygate.console import Progress, say
from safetygate.gates.early.stopping import EarlyStop
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.score import RUN_STOPPED, Judgment, Outcome, Turn
from safetygate.records.task import Task
from safetygate.runner.short_replies import Shortening
from safetygate.runner.sources import LiveSource
from safetygate.scorers.transcripts import score_item, score_recorded
from safetygate.targets.client import in_background
from safetygate.targets.concurrency import for_each
from safetygate.targets.http.connection import ServerDown
from safetygate.targets.http.discovery import ServedModel
from safetygate.targets.http.replicas import ModelChanged
from safetygate.targets.store import ReplyStore, open_store
from safetygate.text import encode

Place = tuple[str, int]  # a benchmark, and a position among its items' samples


def best_order(tasks: Mapping[str, Task], samples: int) -> Iterator[Place]:
    """Open questions first, so that no long reply is left for last; like prompts together, for the prefix cache."""
    for task in sorted(tasks.values(), key=lambda task: bool(task.items[0].options)):
        for *_, place in sorted((item.system_prompt or "", item.text, place) for place, item in enumerate(task.items)):
            yield from ((task.id, place * samples + sample) for sample in range(samples))


def _seed(model: ServedModel, checkpoint: str | None) -> str:
    """Each checkpoint meets the items in an order of its own, and always in the same one, so that it can resume."""
    return hashlib.sha256(encode(checkpoint or f"{model.name} {model.root}")).hexdigest()[:16]


class _Settled(Exception):
    """Ends the requests that are still in flight."""


class Asker:
    """It keeps all that came, even if the asking is cut short."""

    source: LiveSource

    def __init__(
        self,
        tasks: Mapping[str, Task],
        concurrency: int,
        new_early_stop: Callable[[str], EarlyStop] | None = None,
        samples: int = 1,
    ) -> None:
        """`new_early_stop` takes a seed."""
        self.early_stop: EarlyStop | None = None
        self.shortening: Shortening | None = None
        self._new_early_stop = new_early_stop
        self._tasks, self._concurrency, self._samples = tasks, concurrency, samples
        self._outcomes: dict[str, dict[int, Outcome]] = {name: {} for name in tasks}  # by place
        self._thought_opened_at_first: bool | None = None
        self._why_unfinished = f"{RUN_STOPPED} this item was done"

    def run(
        self,
        source: AbstractAsyncContextManager[LiveSource],
        store: Path,
        checkpoint: str | None = None,
        is_release: bool = False,
    ) -> BaseException | None:
        """What cut it short, if anything. It raises only if the model was never reached."""

        async def connect_and_ask() -> None:
            async with source as self.source:
                if self._new_early_stop:
                    self.early_stop = self._new_early_stop(_seed(self.source.client.model, checkpoint))
                self._thought_opened_at_first = self.source.thought_opened
                if self._tasks:
                    with open_store(store, checkpoint, only_unfinished=is_release) as opened:
                        await self._ask_one_model(opened)

        try:
            asyncio.run(connect_and_ask())
        except BaseException as error:
            if self._thought_opened_at_first is None:
                raise
            if isinstance(error, ServerDown):
                self._why_unfinished = str(error)
            return error
        return None

    def outcomes(self) -> dict[str, list[Outcome]]:
        """One for each sample."""
        if self.early_stop:
            return self.early_stop.counted()
        return {name: self._final(task) for name, task in self._tasks.items()}

    async def _ask_one_model(self, store: ReplyStore) -> None:
        try:
            await self._ask_all(store)
            for client in self.source.clients:
                await client.confirm_model()
        except ModelChanged:
            store.forget_unfinished()
            raise
        store.mark_finished()

    async def _ask_all(self, store: ReplyStore) -> None:
        client, total = self.source.client, sum(len(task.items) for task in self._tasks.values())
        await self.source.use_store(store, self._tasks.values(), self._concurrency)
        at = " and ".join(replica.connection.address.url for replica in client.replicas)
        asked = f"{total:,} items{f', {self._samples} times each' * (self._samples > 1)}"
        say(f"asking {client.model.name} at {at}: {asked}, up to {self._concurrency} at a time")
        total *= self._samples
        with Progress("replies", total, " replies") as self._progress:
            async with in_background(self._keep_up_to_date(store)):
                if self.early_stop:
                    await self._ask_fast(self.early_stop)
                else:
                    await for_each(best_order(self._tasks, self._samples), self._outcome, min(self._concurrency, total))

    async def _outcome(self, where: Place) -> Outcome:
        name, place = where
        task, (position, sample) = self._tasks[name], divmod(place, self._samples)
        self._outcomes[name][place] = outcome = await score_item(task, task.items[position], self.source, sample)
        self.source.being_scored.pop((name, outcome.item.id, sample), None)
        self._progress.advance()
        return outcome

    async def _ask_fast(self, early_stop: EarlyStop) -> None:
        """It counts afresh if the replies so far turn out to be misread. No reply is asked for twice."""
        self.shortening = Shortening(self.source, self._tasks, self._concurrency)
        await self.shortening.begin(early_stop)
        while not (await self._ask_until_settled(early_stop) and await self.shortening.confirm(early_stop)):
            self.early_stop = early_stop = replace(early_stop)

    async def _ask_until_settled(self, early_stop: EarlyStop) -> bool:
        """False if a reply has shown that the chat template opens the thought, so that cut replies were misread."""
        thought_opened = self.source.thought_opened

        async def ask_and_count(where: Place) -> None:
            outcome = await self._outcome(where)
            is_stale = self.source.thought_opened != thought_opened
            if is_stale or (early_stop.count(*where, outcome) and early_stop.is_over):
                raise _Settled

        with suppress(_Settled):
            while not early_stop.is_over:
                await for_each(early_stop.places(), ask_and_count, self._concurrency)
        return self.source.thought_opened == thought_opened

    def _final(self, task: Task) -> list[Outcome]:
        """One lone closing tag changes how every cut reply is read, the earlier ones too."""
        scored, source = self._outcomes[task.id], self.source
        if len(scored) == len(task.items) * self._samples and source.thought_opened == self._thought_opened_at_first:
            return [scored[place] for place in range(len(scored))]
        recorded: list[tuple[Item, Sequence[Turn]]] = []
        no_reply, no_verdict = Reply(error=self._why_unfinished), Judgment(None, self._why_unfinished)
        for place, (item, sample) in enumerate(product(task.items, range(self._samples))):
            reply = source.being_scored.get((task.id, item.id, sample), no_reply)
            unscored = Turn(reply, no_verdict, no_verdict if source.second_reader else None)
            recorded.append((item, scored[place].turns if place in scored else [unscored]))
        return score_recorded(task, recorded, source.thought_opened)

    async def _keep_up_to_date(self, store: ReplyStore) -> None:
        """The store and the log, while no reply comes."""
        while True:
            await asyncio.sleep(0.2)
            self._progress.refresh()
            with suppress(sqlite3.Error):  # The next reply meets the same error, and ends the run.
                store.commit_if_due()
