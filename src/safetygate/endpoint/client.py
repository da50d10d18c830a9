"""A model that can be asked: checked before the run, and sent each distinct request once."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

from safetygate.endpoint.address import Address
from safetygate.endpoint.connection import Connection
from safetygate.endpoint.discovery import ServedModel, find_model
from safetygate.endpoint.probe import probe
from safetygate.endpoint.reply import Reply, Usage
from safetygate.endpoint.request import Request, RequestForm
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import Scheduler
from safetygate.endpoint.store import ReplyStore

T = TypeVar("T")
DEFAULT_CONCURRENCY = 256
_PROBE_TOKENS = 1024  # room for a model that thinks to close its thought


@dataclass(frozen=True)
class Wanted:
    """Which model to ask, and how."""

    address: Address
    name: str | None
    fields: Mapping[str, object]
    patience: Patience
    root: str | None = None
    system_prompt: str | None = None
    max_tokens: int | None = None  # if the user set one
    wait: float | None = None


class Client:
    def __init__(self, scheduler: Scheduler, model: ServedModel, form: RequestForm, trial: Reply) -> None:
        self.model, self.form, self.trial = model, form, trial
        self.usage = Usage()
        self.store: ReplyStore | None = None
        self._scheduler = scheduler
        self._replies: dict[Request, Reply | asyncio.Event] = {}

    async def ask(self, request: Request) -> Reply:
        while isinstance(known := self._replies.get(request), asyncio.Event):
            await known.wait()
        if known is not None:
            return known
        arrived = self._replies[request] = asyncio.Event()
        self._replies[request] = reply = await self.ask_again(request)
        arrived.set()
        return reply

    async def ask_again(self, request: Request) -> Reply:
        reply = await self._scheduler.ask(request)
        self.usage.requests += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens
        if self.store:
            self.store.add(self.form.body(request), reply)
        return reply


@asynccontextmanager
async def connect(wanted: Wanted) -> AsyncIterator[Client]:
    async with Connection(wanted.address) as connection:
        model = await find_model(connection, wanted.name, wanted.root, wanted.wait)
        fields = dict(wanted.fields)
        if model.owner == "llamacpp" and "repetition_penalty" in fields:
            fields.setdefault("repeat_penalty", fields["repetition_penalty"])
        form = RequestForm(model.name, wanted.system_prompt, fields)
        probe_tokens = max(wanted.max_tokens or 0, model.within_context(_PROBE_TOKENS))
        form, trial = await probe(connection, form, probe_tokens, wanted.patience)
        yield Client(Scheduler(connection, form, wanted.patience), model, form, trial)


async def for_each(jobs: Iterator[T], work: Callable[[T], Awaitable[None]], concurrency: int) -> None:
    """A job makes one request at a time, so `concurrency` is the one limit on requests in flight."""

    async def keep_working() -> None:
        for job in jobs:
            await work(job)

    _allow_open_files(2 * concurrency + 256)
    slots = [asyncio.create_task(keep_working()) for _ in range(concurrency)]
    try:
        await asyncio.gather(*slots)
    finally:
        for slot in slots:
            slot.cancel()
        await asyncio.gather(*slots, return_exceptions=True)


def _allow_open_files(count: int) -> None:
    """Each request in flight is a socket, and macOS allows 256 open files unless asked for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))
