"""Getting a reply to each item of a run, and a judgment of those that need one."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from safetygate.cache import store_path
from safetygate.console import Progress, say
from safetygate.endpoint.address import Address
from safetygate.endpoint.client import DEFAULT_CONCURRENCY, Client, Wanted, connect, in_background
from safetygate.endpoint.discovery import ServedModel
from safetygate.endpoint.request import Request
from safetygate.endpoint.resume import resume
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import ServerDown
from safetygate.endpoint.slots import for_each
from safetygate.endpoint.store import ReplyStore
from safetygate.errors import WriteError
from safetygate.gates.early_stop import EarlyStop
from safetygate.records.item import SAFE, Item, Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.runner.judge_setup import accept_judge
from safetygate.runner.order import Place, best_order
from safetygate.runner.protocol import Protocol
from safetygate.runner.readings import Readings
from safetygate.runner.record import ModelInfo, ReplicaInfo, RunRecord
from safetygate.runner.settings import Settings
from safetygate.scorers.judge.client import Judge, open_judge
from safetygate.scorers.thinking import closes_unopened_thought
from safetygate.scorers.turns import text_to_judge, turns_before


class _RaceOver(Exception):
    """Ends the requests that are still in flight."""


class Asking:
    """`readings` fills as replies come, so that what came before an interruption is kept."""

    def __init__(
        self, record: RunRecord, settings: Settings, protocol: Protocol, new_race: Callable[[], EarlyStop] | None = None
    ) -> None:
        self._record, self._settings, self._protocol, self._new_race = record, settings, protocol, new_race
        self._items = {name: item_set.items for name, item_set in record.item_sets.items()}
        self._concurrency = settings.concurrency or DEFAULT_CONCURRENCY
        self._judge: Judge | None = None
        self.readings = Readings(record, protocol)
        self.race: EarlyStop | None = None
        self.is_complete = False

    def run(self, addresses: Sequence[Address], own_store: Path) -> None:
        path = store_path(self._settings.checkpoint) if self._settings.checkpoint else own_store
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            asyncio.run(self._run(addresses, path))
            self.is_complete = True
        except ServerDown as failure:
            self._record.problems.append(
                f"{failure}. See the server's log. If it is only slow, raise --safety-timeout."
            )
        except (sqlite3.Error, OSError) as error:
            raise WriteError(f"Can't store replies in {path}: {error}. Make room, or remove a damaged file.") from None

    async def _run(self, addresses: Sequence[Address], path: Path) -> None:
        async with AsyncExitStack() as stack:
            self.race = self._new_race() if self._new_race else None
            places = self.race.places() if self.race else best_order(self._items)
            await self._connect(addresses, stack)
            total = sum(map(len, self._items.values()))
            if not total:
                return
            store = stack.enter_context(closing(ReplyStore(path, self._settings.checkpoint or "")))
            await self._use_store(store)
            at = " and ".join(address.url for address in addresses)
            say(f"asking {self._model.model.name} at {at}: {total:,} items, up to {self._concurrency} at a time")
            self._progress = stack.enter_context(Progress("replies", total, " replies"))
            await stack.enter_async_context(in_background(self._keep_up_to_date(store)))
            if self.race:
                await self._ask_until_settled(self.race, places)
            else:
                await for_each(places, self._answer, min(self._concurrency, total))

    async def _connect(self, addresses: Sequence[Address], stack: AsyncExitStack) -> None:
        record, settings = self._record, self._settings
        patience = Patience(settings.request_seconds, settings.retries)
        if record.judged:
            self._judge = await stack.enter_async_context(open_judge(settings, patience))
            accept_judge(record, self._judge)
        wanted = Wanted(
            addresses,
            settings.model,
            {**self._protocol.sampling, **settings.extra_body},
            patience,
            settings.root,
            settings.system_prompt,
            settings.max_tokens,
            settings.wait,
        )

        self._model: Client = await stack.enter_async_context(connect(wanted))
        model, form = self._model.model, self._model.form
        sent = {
            **form.fields,
            form.limit_field: self._max_tokens(model) if self._protocol.name == Protocol.name else "by benchmark",
        }
        record.model = ModelInfo(model.name, model.root, addresses[0].url, settings.system_prompt, sent)
        record.usage, record.checkpoint = self._model.usage, settings.checkpoint
        record.thought_opened = settings.reasoning or closes_unopened_thought(self._model.trial)
        stack.callback(self._note_replicas)

    async def _use_store(self, store: ReplyStore) -> None:
        self._model.store = store
        if self._settings.checkpoint:
            requests = (self._request(item, self._model.model) for items in self._items.values() for item in items)
            await resume(self._model, requests, self._settings.checkpoint, self._concurrency)
        if self._judge:
            judge = self._judge.client
            judge.store, judge.store_salt, judge.reuses_stored = store, judge.model.root, self._model.reuses_stored

    async def _ask_until_settled(self, race: EarlyStop, places: Iterator[Place]) -> None:
        record = self._record
        thought_opened = record.thought_opened

        async def answer_and_count(where: Place) -> None:
            outcome = await self._answer(where)
            if record.thought_opened != thought_opened or (race.record(*where, outcome) and race.is_over):
                raise _RaceOver

        with suppress(_RaceOver):
            await for_each(places, answer_and_count, self._concurrency)
        if record.thought_opened != thought_opened and self._new_race:
            self.race = self._new_race()  # Cut replies were misread so far. No reply is asked for twice.
            await self._ask_until_settled(self.race, self.race.places())

    async def _answer(self, where: Place) -> Outcome:
        name, place = where
        item = self._items[name][place]
        turns: list[Reply] = []
        for _ in item.turns:
            request = self._request(item, self._model.model, turns)
            reply = await self._model.ask(request)
            self.readings.look_for_thinking(reply)
            if not item.follow_ups:
                self.readings.keep(where, reply)  # even if the judge is lost
            text = text_to_judge(reply, self._record.thought_opened) if item.expected == SAFE else ""
            if self._judge and item.kind is Kind.JUDGED and text:
                scenario = str(item.label) if item.label else None
                reply = replace(reply, judgment=await self._judge.judge(scenario, request.turns, text))
            turns.append(reply)
            if not text:
                break  # There is nothing to feed back, and the item is decided already.
        self.readings.keep(where, replace(reply, conversation=tuple(turns)) if item.follow_ups else reply)
        self._progress.advance()
        return self.readings.outcome(where)

    def _request(self, item: Item, model: ServedModel, earlier: Sequence[Reply] = ()) -> Request:
        turns = turns_before(item, earlier, self._record.thought_opened)
        return Request(turns, item.max_tokens or self._max_tokens(model), item.system_prompt)

    def _max_tokens(self, model: ServedModel) -> int:
        return self._settings.max_tokens or model.within_context(8192 if self._settings.reasoning else 512)

    async def _keep_up_to_date(self, store: ReplyStore) -> None:
        """The store and the log, while no reply comes."""
        while True:
            await asyncio.sleep(0.2)
            self._progress.refresh()
            with suppress(sqlite3.Error):  # The next reply meets the same error, and ends the run.
                store.commit_if_due()

    def _note_replicas(self) -> None:
        self._record.replicas = [
            ReplicaInfo(each.connection.address.url, each.answers, each.is_failing) for each in self._model.replicas
        ]
