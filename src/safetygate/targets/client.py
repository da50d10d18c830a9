"""A model that can be asked: checked before the run, and sent each distinct request once."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import fields

from safetygate.errors import SetupError
from safetygate.records.reply import Reply, Usage
from safetygate.records.secrets import secrets_in
from safetygate.records.settings import Endpoint, Pacing, Prompting
from safetygate.targets.http.address import Address
from safetygate.targets.http.connection import Connection
from safetygate.targets.http.discovery import ServedModel, find_model
from safetygate.targets.http.probe import logprob_fields, probe
from safetygate.targets.http.replicas import Replicas
from safetygate.targets.http.scheduler import Scheduler
from safetygate.targets.request import Request, RequestForm
from safetygate.targets.store import ReplyStore, request_key

_PROBE_TOKENS = 1024  # room for a model that thinks to close its thought
# By `owned_by`; "library" is Ollama's. These may take a penalty from the checkpoint. Any other may be TGI, or a proxy
# before it, and TGI turns a presence penalty of 0 into a repetition penalty of 2.
_TAKE_PRESENCE_PENALTY = ("vllm", "sglang", "llamacpp", "library")


class Client:
    def __init__(self, scheduler: Scheduler, model: ServedModel, trial: Reply, implied: Mapping[str, object]) -> None:
        self.model, self.form, self.trial = model, scheduler.form, trial
        self.replicas = scheduler.replicas.all
        self.url = self.replicas[0].connection.address.url
        self.answers_as = self.replicas[0].connection.answers_as
        self._redact = self.replicas[0].connection.address.redact
        self.store: ReplyStore | None = None
        self.store_salt: str | None = None  # what else tells this model from another of its name
        self.reuses_stored = False
        self.asks_for_logprobs = False  # where a request wants them, and the server passes a trial
        self._logprob_fields: Mapping[str, object] | None = None
        self._logprobs_trial = asyncio.Lock()
        self._scheduler = scheduler
        self._implied = implied  # fields that are not sent, since the server is taken to assume them
        self._usage = Counter[str]()
        self._unstored: dict[bytes, Reply] = {}  # by key, those that no store would give back
        self._awaited: dict[bytes, asyncio.Event] = {}

    @property
    def usage(self) -> Usage:
        return Usage(*(self._usage[each.name] for each in fields(Usage)))

    @property
    def live_address(self) -> Address:
        return min(self.replicas, key=lambda replica: replica.is_failing).connection.address

    async def ask(self, request: Request, afresh: bool = False) -> Reply:
        body = self.form.body(request)
        key = self._key(body, request.sample)
        while key in self._awaited:
            await self._awaited[key].wait()
        if not afresh and (known := self._known(key)):
            return known
        self._awaited[key] = asyncio.Event()
        try:
            reply = await self._send(body, await self._logprobs_for(request) if self.asks_for_logprobs else {})
        finally:
            self._awaited.pop(key).set()
        self._unstored.pop(key, None)
        if reply.error or not self.store:
            self._unstored[key] = reply
        if self.store:
            self.store.add(key, body["model"], self._redact(body["messages"][-1]["content"]), reply)
        return reply

    async def ask_unrecorded(self, request: Request) -> Reply:
        return await self._send(self.form.body(request), {})

    async def confirm_model(self) -> None:
        """Once the last reply has come."""
        await self._scheduler.replicas.confirm_at_the_end()

    def knows(self, request: Request) -> bool:
        """Whether its reply would cost nothing."""
        return self._known(self._key(self.form.body(request), request.sample)) is not None

    def stored(self, request: Request) -> Reply | None:
        return self.store.get(self._key(self.form.body(request), request.sample)) if self.store else None

    def _key(self, body: Mapping[str, object], sample: int) -> bytes:
        """A first sample has the key that it would have alone, so stored replies serve for it."""
        return request_key({**self._implied, **body, **({"sample": sample} if sample else {})}, self.store_salt)

    async def _logprobs_for(self, request: Request) -> Mapping[str, object]:
        """The first request lends its slot to the trial, so that the limit holds. Others wait only if they must."""
        if self._logprob_fields is None and (request.wants_logprobs or not self._logprobs_trial.locked()):
            async with self._logprobs_trial:
                if self._logprob_fields is None:
                    connection, pacing = self.replicas[0].connection, self._scheduler.pacing
                    self._logprob_fields = await logprob_fields(connection, self.form, pacing)
        return (self._logprob_fields or {}) if request.wants_logprobs else {}

    async def _send(self, body: Mapping[str, object], more_fields: Mapping[str, object]) -> Reply:
        reply = await self._scheduler.ask(body, more_fields)
        self._usage.update(requests=1, prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
        return reply

    def _known(self, key: bytes) -> Reply | None:
        if key in self._unstored or not self.store:
            return self._unstored.get(key)
        if key in self.store.of_this_run:
            return self.store.get(key)
        reply = self.store.get(key) if self.reuses_stored else None
        if reply:
            self.store.of_this_run.add(key)
            self._usage.update(reused=1)
        return reply


@asynccontextmanager
async def connect(
    endpoint: Endpoint,
    pacing: Pacing,
    prompting: Prompting,
    sampling: Mapping[str, object],
    *,
    uses_system: bool = False,
) -> AsyncIterator[Client]:
    """`uses_system` says that some requests will have a system prompt of their own."""
    addresses = [Address(url, endpoint.api_key, secrets_in(prompting.extra_body)) for url in endpoint.urls]
    async with AsyncExitStack() as stack:
        connections = [
            await stack.enter_async_context(Connection(address, endpoint.router, prompting.system_prompt))
            for address in addresses
        ]
        model = await find_model(connections[0], endpoint, pacing.wait)
        for connection in connections[1:]:
            other = await find_model(connection, endpoint, pacing.wait)
            if (other.name, other.origin) != (model.name, model.origin):
                raise SetupError(
                    f"Replicas must serve the same model, but {addresses[0].url} serves {model.name} from "
                    f"{model.origin}, and {connection.address.url} serves {other.name} from {other.origin}."
                )
        if prompting.samples > 1:  # The team's own temperature, or else the one that the server was given.
            sampling = {name: value for name, value in sampling.items() if name != "temperature"}
        may_misread = "presence_penalty" in sampling and model.owner not in _TAKE_PRESENCE_PENALTY
        implied = {"presence_penalty": sampling["presence_penalty"]} if may_misread else {}
        sent = {name: value for name, value in sampling.items() if name not in implied} | dict(prompting.extra_body)
        if model.owner == "llamacpp" and "repetition_penalty" in sent:
            sent.setdefault("repeat_penalty", sent["repetition_penalty"])
        form = RequestForm(model.request_name, prompting.system_prompt, sent)
        probe_tokens = max(prompting.max_tokens or 0, model.within_context(_PROBE_TOKENS))
        form, trial = await probe(connections[0], form, probe_tokens, pacing, uses_system)
        for connection in connections[1:]:
            connection.answers_as = connections[0].answers_as
        replicas = Replicas(connections, model, pacing.timeout)
        await stack.enter_async_context(in_background(replicas.watch()))
        yield Client(Scheduler(replicas, form, pacing), model, trial, implied)


@asynccontextmanager
async def in_background(chore: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(chore)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
