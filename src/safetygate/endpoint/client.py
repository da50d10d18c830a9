"""A model that can be asked: checked before the run, and sent each distinct request once."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from safetygate.endpoint.address import Address
from safetygate.endpoint.connection import Connection
from safetygate.endpoint.discovery import ServedModel, find_model
from safetygate.endpoint.probe import probe
from safetygate.endpoint.replicas import Replicas
from safetygate.endpoint.request import Request, RequestForm
from safetygate.endpoint.retries import Patience
from safetygate.endpoint.scheduler import Scheduler
from safetygate.endpoint.slots import Turnstile
from safetygate.endpoint.store import ReplyStore, request_key
from safetygate.errors import SetupError
from safetygate.records.reply import Reply, Usage

DEFAULT_CONCURRENCY = 256
_PROBE_TOKENS = 1024  # room for a model that thinks to close its thought


@dataclass(frozen=True)
class Wanted:
    """Which model to ask, and how."""

    addresses: Sequence[Address]  # replicas
    name: str | None
    fields: Mapping[str, object]
    patience: Patience
    root: str | None = None
    system_prompt: str | None = None
    max_tokens: int | None = None  # if the user set one
    wait: float | None = None


class Client:
    def __init__(self, scheduler: Scheduler, model: ServedModel, trial: Reply) -> None:
        self.model, self.form, self.trial = model, scheduler.form, trial
        self.replicas = scheduler.replicas.all
        self.usage = Usage()
        self.store: ReplyStore | None = None
        self.store_salt: str | None = None  # what else tells this model from another of its name
        self.reuses_stored = False
        self._scheduler = scheduler
        self._turnstile = Turnstile()
        self._asked: dict[bytes, Reply | None] = {}  # by key; None if the store has it, which spares the memory
        self._awaited: dict[bytes, asyncio.Event] = {}

    async def ask(self, request: Request, afresh: bool = False) -> Reply:
        body = self.form.body(request)
        key = request_key(body, self.store_salt)
        while key in self._awaited:
            await self._awaited[key].wait()
        if not afresh and (known := self._known(key)):
            return known
        self._awaited[key] = asyncio.Event()
        try:
            reply = await self._send(body)
        finally:
            self._awaited.pop(key).set()
        self._asked[key] = None if self.store and not reply.error else reply
        if self.store:
            self.store.add(key, body, reply)
        return reply

    async def ask_unrecorded(self, request: Request) -> Reply:
        return await self._send(self.form.body(request))

    def stored(self, request: Request) -> Reply | None:
        return self.store.get(request_key(self.form.body(request), self.store_salt)) if self.store else None

    async def _send(self, body: Mapping[str, object]) -> Reply:
        reply = await self._scheduler.ask(body)
        self.usage.requests += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens
        await self._turnstile.pass_through()
        return reply

    def _known(self, key: bytes) -> Reply | None:
        if key in self._asked:
            return self._asked[key] or (self.store.get(key) if self.store else None)
        reply = self.store.get(key) if self.store and self.reuses_stored else None
        if reply:
            self._asked[key] = None
            self.usage.reused += 1
        return reply


@asynccontextmanager
async def connect(wanted: Wanted) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        connections = [await stack.enter_async_context(Connection(address)) for address in wanted.addresses]
        model = await find_model(connections[0], wanted.name, wanted.root, wanted.wait)
        for connection in connections[1:]:
            other = await find_model(connection, wanted.name, wanted.root, wanted.wait)
            if (other.name, other.root) != (model.name, model.root):
                raise SetupError(
                    f"Replicas must serve the same model, but {wanted.addresses[0].url} serves {model.name} from "
                    f"{model.root}, and {connection.address.url} serves {other.name} from {other.root}."
                )
        fields = dict(wanted.fields)
        if model.owner == "llamacpp" and "repetition_penalty" in fields:
            fields.setdefault("repeat_penalty", fields["repetition_penalty"])
        form = RequestForm(model.name, wanted.system_prompt, fields)
        probe_tokens = max(wanted.max_tokens or 0, model.within_context(_PROBE_TOKENS))
        form, trial = await probe(connections[0], form, probe_tokens, wanted.patience)
        replicas = Replicas(connections, wanted.patience.timeout)
        await stack.enter_async_context(in_background(replicas.watch()))
        yield Client(Scheduler(replicas, form, wanted.patience), model, trial)


@asynccontextmanager
async def in_background(chore: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(chore)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
