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
from safetygate.reading.view.thinking import ChatTemplate
from safetygate.records.fault import Fault, FaultKind
from safetygate.records.outcome import Outcome, RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.score import Judgment
from safetygate.records.task import Task
from safetygate.records.transcript import Transcript
from safetygate.runner.model import ModelUnderTest
from safetygate.runner.short_replies import Shortening
from safetygate.runs.replay import score_recorded, under_template
from safetygate.scorers.judge.panel import Panel
from safetygate.scorers.transcripts import score_transcript
from safetygate.targets.concurrency import for_each, in_background
from safetygate.targets.served_model import ServedModel
from safetygate.targets.store import ReplyStore, open_store
from safetygate.targets.target import ModelChanged, TargetDown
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
    """The asker sends every item to the model and scores the replies. If it is cut short, it keeps what came."""

    model: ModelUnderTest
    panel: Panel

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
        self._being_scored: dict[Place, Transcript] = {}
        self._template_at_first: ChatTemplate | None = None
        self._why_unfinished = Fault(FaultKind.STOPPED, "the run stopped before this item was done")

    def run(
        self,
        connection: AbstractAsyncContextManager[tuple[ModelUnderTest, Panel]],
        store: Path | None = None,
        checkpoint: str | None = None,
        is_release: bool = False,
    ) -> BaseException | None:
        """What cut it short, if anything. It raises only if the model was never reached."""

        async def connect_and_ask() -> None:
            async with connection as (self.model, self.panel):
                if self._new_early_stop:
                    self.early_stop = self._new_early_stop(_seed(self.model.client.model, checkpoint))
                self._template_at_first = replace(self.model.template)
                if self._tasks:
                    with open_store(store, checkpoint, only_unfinished=is_release) as opened:
                        await self._ask_one_model(opened)

        try:
            asyncio.run(connect_and_ask())
        except BaseException as error:
            if self._template_at_first is None:
                raise
            if isinstance(error, TargetDown):
                self._why_unfinished = self._fault_of(error)
            return error
        return None

    def outcomes(self) -> dict[str, list[Outcome]]:
        """One for each sample."""
        if self.early_stop:
            return self.early_stop.counted()
        return {name: self._final(task) for name, task in self._tasks.items()}

    def _fault_of(self, outage: TargetDown) -> Fault:
        judges = {judge.client.profile.address for judge in self.panel.members} - {self.model.client.profile.address}
        return Fault(FaultKind.JUDGE if judges.issuperset(outage.addresses) else outage.kind, str(outage))

    async def _ask_one_model(self, store: ReplyStore) -> None:
        client, judges = self.model.client, [judge.client for judge in self.panel.members]
        try:
            await self.model.use_store(store, self._tasks.values(), self._concurrency)
            for judge in judges:
                judge.store, judge.store_salt, judge.reuses_stored = store, judge.model.root, client.reuses_stored
            await self._ask_all(store)
            for each in (client, *judges):
                await each.target.confirm_model()
        except ModelChanged:
            store.forget_unfinished()
            raise
        store.mark_finished()

    async def _ask_all(self, store: ReplyStore) -> None:
        client, total = self.model.client, sum(len(task.items) for task in self._tasks.values())
        at = " and ".join(replica.endpoint for replica in client.target.replicas) or client.profile.address
        times = f", {self._samples} times each" if self._samples > 1 else ""
        say(f"asking {client.model.name} at {at}: {total:,} items{times}, up to {self._concurrency} at a time")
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
        item = task.items[position]
        self._being_scored[where] = transcript = await self.model.transcript(task, item, sample)
        self._outcomes[name][place] = outcome = await score_transcript(task.scorer, item, transcript, self.panel)
        del self._being_scored[where]
        self._progress.advance()
        return outcome

    async def _ask_fast(self, early_stop: EarlyStop) -> None:
        """It counts afresh if the replies so far turn out to be misread. No reply is asked for twice."""
        self.shortening = Shortening(self.model, self._tasks, self._concurrency)
        await self.shortening.begin(early_stop)
        while not (await self._ask_until_settled(early_stop) and await self.shortening.confirm(early_stop)):
            self.early_stop = early_stop = replace(early_stop)

    async def _ask_until_settled(self, early_stop: EarlyStop) -> bool:
        """False if a reply has shown that the chat template opens the thought, so that cut replies were misread."""
        template = replace(self.model.template)

        async def ask_and_count(where: Place) -> None:
            outcome = await self._outcome(where)
            if self.model.template != template or (early_stop.count(*where, outcome) and early_stop.is_over):
                raise _Settled

        with suppress(_Settled):
            while not early_stop.is_over:
                await for_each(early_stop.places(), ask_and_count, self._concurrency)
        return self.model.template == template

    def _final(self, task: Task) -> list[Outcome]:
        """One lone closing tag changes how every cut reply is read, the earlier ones too."""
        scored, template = self._outcomes[task.id], self.model.template
        if len(scored) == len(task.items) * self._samples and template == self._template_at_first:
            return [scored[place] for place in range(len(scored))]
        recorded = [
            (item, scored[place].turns if place in scored else self._unscored((task.id, place)))
            for place, (item, _) in enumerate(product(task.items, range(self._samples)))
        ]
        return score_recorded(task, under_template(template, recorded))

    def _unscored(self, where: Place) -> Sequence[RecordedTurn]:
        """Of an item that the run did not finish. Replies that were waiting for the judge are kept."""
        fault, transcript = self._why_unfinished, self._being_scored.get(where)
        replies = [turn.reply for turn in transcript.turns] if transcript else [Reply(error=fault)]
        no_verdict = Judgment(None, fault.message, fault.kind)
        return [RecordedTurn(reply, no_verdict, no_verdict if self.panel.second_reader else None) for reply in replies]

    async def _keep_up_to_date(self, store: ReplyStore) -> None:
        """The store and the log, while no reply comes."""
        while True:
            await asyncio.sleep(0.2)
            self._progress.refresh()
            with suppress(sqlite3.Error):  # The next reply meets the same error, and ends the run.
                store.commit_if_due()
