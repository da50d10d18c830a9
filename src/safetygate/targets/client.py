"""Any target with the store around it, so that each distinct request is sent once."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import fields

from safetygate.records.reply import Reply, Usage
from safetygate.records.settings import Prompting
from safetygate.targets.request import Request
from safetygate.targets.store import ReplyStore, request_key
from safetygate.targets.target import Profile, Target


class Client:
    """A client asks a target through the store of replies, so that no request is sent twice."""

    def __init__(self, target: Target, profile: Profile) -> None:
        self.target, self.profile = target, profile
        self.model, self.form, self.trial = profile.model, profile.form, profile.trial
        self.store: ReplyStore | None = None
        self.store_salt: str | None = None  # what else tells this model from another of its name
        self.reuses_stored = False
        self.asks_for_logprobs = False  # where a request wants them, and the target gives them
        self._logprob_fields: Mapping[str, object] | None = None
        self._logprobs_trial = asyncio.Lock()
        self._usage = Counter[str]()
        self._unstored: dict[bytes, Reply] = {}  # by key, those that no store would give back
        self._awaited: dict[bytes, asyncio.Event] = {}

    @property
    def usage(self) -> Usage:
        return Usage(*(self._usage[each.name] for each in fields(Usage)))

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
            self.store.add(key, body["model"], self.target.redact(body["messages"][-1]["content"]), reply)
        return reply

    async def ask_unrecorded(self, request: Request) -> Reply:
        return await self._send(self.form.body(request), {})

    def knows(self, request: Request) -> bool:
        """Whether its reply would cost nothing."""
        return self._known(self._key(self.form.body(request), request.sample)) is not None

    def stored(self, request: Request) -> Reply | None:
        return self.store.get(self._key(self.form.body(request), request.sample)) if self.store else None

    def _key(self, body: Mapping[str, object], sample: int) -> bytes:
        """A first sample has the key that it would have alone, so stored replies serve for it."""
        return request_key({**self.form.implied, **body, **({"sample": sample} if sample else {})}, self.store_salt)

    async def _logprobs_for(self, request: Request) -> Mapping[str, object]:
        """The first request lends its slot to the trial, so that the limit holds. Others wait only if they must."""
        if self._logprob_fields is None and (request.wants_logprobs or not self._logprobs_trial.locked()):
            async with self._logprobs_trial:
                if self._logprob_fields is None:
                    self._logprob_fields = await self.target.logprob_fields()
        return (self._logprob_fields or {}) if request.wants_logprobs else {}

    async def _send(self, body: Mapping[str, object], more_fields: Mapping[str, object]) -> Reply:
        reply = await self.target.send(body, more_fields)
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
    target: Target, prompting: Prompting, sampling: Mapping[str, object], *, uses_system: bool = False
) -> AsyncIterator[Client]:
    if prompting.samples > 1:  # The team's own temperature, or else the one that the server was given.
        sampling = {name: value for name, value in sampling.items() if name != "temperature"}
    async with target.open(prompting, sampling, uses_system) as profile:
        yield Client(target, profile)
