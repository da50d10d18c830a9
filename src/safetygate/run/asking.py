"""Getting a reply to every item of a run, and a judgment of those that need one."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.benchmarks.item import Item, Kind
from safetygate.console import Progress, say
from safetygate.endpoint.address import Address
from safetygate.endpoint.client import DEFAULT_CONCURRENCY, Client, Wanted, connect, for_each
from safetygate.endpoint.reply import Reply
from safetygate.endpoint.request import Request
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import ServerDown
from safetygate.endpoint.store import ReplyStore
from safetygate.errors import SetupError
from safetygate.judging.judge import Judge, open_judge
from safetygate.reading.judged import text_to_judge
from safetygate.reading.thinking import closes_unopened_thought
from safetygate.run.judge_setup import accept_judge
from safetygate.run.protocol import Protocol
from safetygate.run.record import ModelInfo, RunRecord
from safetygate.settings import Settings

_NOT_RECEIVED = Reply(error="the run stopped before this reply came")


@dataclass(frozen=True, slots=True)
class Job:
    benchmark: str
    place: int
    item: Item


class Asking:
    """`replies` fills as they come, so that what came before an interruption is kept."""

    def __init__(self, record: RunRecord, settings: Settings, protocol: Protocol) -> None:
        self._record, self._settings, self._protocol = record, settings, protocol
        self.replies = {name: [_NOT_RECEIVED] * len(each.items) for name, each in record.item_sets.items()}
        self.is_complete = False

    def run(self, address: Address, store_path: Path) -> None:
        try:
            asyncio.run(self._run(address, store_path))
            self.is_complete = True
        except ServerDown as failure:
            self._record.problems.append(
                f"{failure}. See the server's log. If it is only slow, lower --safety-concurrency or raise "
                "--safety-timeout."
            )
        except sqlite3.Error as error:
            raise SetupError(f"Can't store replies in {store_path}: {error}. Is the disk full?") from None

    async def _run(self, address: Address, store_path: Path) -> None:
        record, settings = self._record, self._settings
        patience = Patience(settings.timeout or (900 if settings.reasoning else 120), settings.retries)
        fields = {**self._protocol.sampling, **settings.extra_body}
        wanted = Wanted(
            address,
            settings.model,
            fields,
            patience,
            settings.root,
            settings.system_prompt,
            settings.max_tokens,
            settings.wait,
        )
        async with AsyncExitStack() as stack:
            judge = None
            if record.judged:
                judge = await stack.enter_async_context(open_judge(settings, patience))
                accept_judge(record, judge)
            model = await stack.enter_async_context(connect(wanted))
            self._max_tokens = settings.max_tokens or model.model.within_context(8192 if settings.reasoning else 512)
            self._describe(model, address)
            total = sum(map(len, self.replies.values()))
            if not total:
                return
            concurrency = min(settings.concurrency or DEFAULT_CONCURRENCY, total)
            say(f"asking {model.model.name} at {address.url}: {total:,} items, {concurrency} at a time")
            model.store = store = stack.enter_context(closing(ReplyStore(store_path)))
            if judge:
                judge.client.store = store
            progress = stack.enter_context(Progress("replies", total, " replies"))
            await stack.enter_async_context(_twice_a_second(store.commit, progress.refresh))

            async def work(job: Job) -> None:
                await self._answer(job, model, judge)
                progress.advance()

            await for_each(self._jobs(), work, concurrency)

    def _describe(self, model: Client, address: Address) -> None:
        limit = self._max_tokens if self._protocol.name == Protocol.name else "by benchmark"
        sent = {**model.form.fields, model.form.limit_field: limit}
        record = self._record
        record.model = ModelInfo(model.model.name, model.model.root, address.url, self._settings.system_prompt, sent)
        record.usage = model.usage
        record.thought_opened = self._settings.reasoning or closes_unopened_thought(model.trial)

    def _jobs(self) -> Iterator[Job]:
        for name, item_set in self._record.item_sets.items():
            for place, item in enumerate(item_set.items):
                yield Job(name, place, item)

    async def _answer(self, job: Job, model: Client, judge: Judge | None) -> None:
        item, replies = job.item, self.replies[job.benchmark]
        replies[job.place] = reply = await model.ask(Request((item.prompt,), item.max_tokens or self._max_tokens))
        if judge and item.kind is Kind.JUDGED and (text := text_to_judge(reply, self._record.thought_opened)):
            replies[job.place] = replace(reply, judgment=await judge.judge(str(item.label), item.prompt, text))


@asynccontextmanager
async def _twice_a_second(*chores: Callable[[], None]) -> AsyncIterator[None]:
    """Keeps the store and the log up to date while no reply comes."""

    async def repeat() -> None:
        while True:
            await asyncio.sleep(0.5)
            for chore in chores:
                chore()

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
