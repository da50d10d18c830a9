"""The servers of one model, as a target."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError
from safetygate.records.reply import Reply
from safetygate.records.run import ReplicaInfo
from safetygate.records.secrets import secrets_in
from safetygate.records.settings import Endpoint, Pacing, Prompting, Serving
from safetygate.targets.concurrency import in_background
from safetygate.targets.http.address import Address
from safetygate.targets.http.connection import Connection
from safetygate.targets.http.discovery import find_model
from safetygate.targets.http.local_server import serve
from safetygate.targets.http.probe import logprob_fields, probe, probe_tools
from safetygate.targets.http.replicas import Replicas
from safetygate.targets.http.scheduler import Scheduler
from safetygate.targets.request import RequestForm
from safetygate.targets.served_model import ServedModel
from safetygate.targets.target import Profile, Target

_PROBE_TOKENS = 1024  # room for a model that thinks to close its thought
# By `owned_by`; "library" is Ollama's. These may take a penalty from the checkpoint. Any other may be TGI, or a proxy
# before it, and TGI turns a presence penalty of 0 into a repetition penalty of 2.
_TAKE_PRESENCE_PENALTY = ("vllm", "sglang", "llamacpp", "library")


class HttpTarget(Target):
    """This target is one model behind one or more OpenAI-compatible servers."""

    _scheduler: Scheduler  # once it is open

    def __init__(self, endpoint: Endpoint, pacing: Pacing) -> None:
        self.endpoint, self.pacing = endpoint, pacing

    def check(self) -> None:
        if not self.endpoint.urls:
            raise SetupError(
                "No endpoint is given. Pass --safety-endpoint=URL for a running server, such as "
                "http://127.0.0.1:8000/v1, --safety-serve=MODEL to start one, or --safety-target=MODULE:FUNCTION."
            )

    @asynccontextmanager
    async def open(
        self, prompting: Prompting, sampling: Mapping[str, object], uses_system: bool
    ) -> AsyncIterator[Profile]:
        endpoint, pacing = self.endpoint, self.pacing
        addresses = [Address(url, endpoint.api_key, secrets_in(prompting.extra_body)) for url in endpoint.urls]
        async with AsyncExitStack() as stack:
            connections = [
                await stack.enter_async_context(Connection(address, endpoint.router, prompting.system_prompt))
                for address in addresses
            ]
            first, model = connections[0], await self._model_of(connections)
            probe_tokens = max(prompting.max_tokens or 0, model.within_context(_PROBE_TOKENS))
            form, trial = await probe(first, _form_for(model, prompting, sampling), probe_tokens, pacing, uses_system)
            for connection in connections[1:]:
                connection.answers_as = first.answers_as
            replicas = Replicas(connections, model, pacing.timeout)
            await stack.enter_async_context(in_background(replicas.watch()))
            self._scheduler = Scheduler(replicas, form, pacing)
            yield Profile(model, form, trial, first.address.url, first.answers_as)

    async def send(self, body: Mapping[str, Any], logprob_fields: Mapping[str, object]) -> Reply:
        return await self._scheduler.ask(body, logprob_fields)

    async def check_tools(self) -> None:
        for replica in self._scheduler.replicas.all:
            await probe_tools(replica.connection, self._scheduler.form, self.pacing)

    async def logprob_fields(self) -> Mapping[str, object]:
        return await logprob_fields(self._scheduler.replicas.all[0].connection, self._scheduler.form, self.pacing)

    async def confirm_model(self) -> None:
        await self._scheduler.replicas.confirm_at_the_end()

    @property
    def replicas(self) -> Sequence[ReplicaInfo]:
        every = self._scheduler.replicas.all
        return [ReplicaInfo(each.connection.address.url, each.answers, each.is_failing) for each in every]

    def redact(self, text: str) -> str:
        return self._scheduler.replicas.all[0].connection.address.redact(text)

    @property
    def live_address(self) -> Address:
        """Of a replica that still answers, if any does."""
        return min(self._scheduler.replicas.all, key=lambda replica: replica.is_failing).connection.address

    @property
    def request_name(self) -> str:
        """The name under which the model is asked for."""
        return self._scheduler.form.model

    async def _model_of(self, connections: Sequence[Connection]) -> ServedModel:
        model = await find_model(connections[0], self.endpoint, self.pacing.wait)
        for connection in connections[1:]:
            other = await find_model(connection, self.endpoint, self.pacing.wait)
            if (other.name, other.origin) != (model.name, model.origin):
                raise SetupError(
                    f"Replicas must serve the same model, but {connections[0].address.url} serves {model.name} from "
                    f"{model.origin}, and {connection.address.url} serves {other.name} from {other.origin}."
                )
        return model


class StartedTarget(HttpTarget):
    """A server that is started for this run, and lives until `cleanup` closes."""

    def __init__(self, endpoint: Endpoint, pacing: Pacing, serving: Serving, log: Path, cleanup: ExitStack) -> None:
        super().__init__(endpoint, pacing)
        self._serving, self._log, self._cleanup = serving, log, cleanup

    def check(self) -> None:
        """It gets its address when it starts."""

    def start(self) -> None:
        serving = self._serving
        server = self._cleanup.enter_context(serve(serving.model, serving.arguments, self._log, self.pacing.wait))
        self.endpoint = replace(self.endpoint, urls=(server.url,))
        if not server.batches:  # Such a server also lists every model in the user's cache.
            self.endpoint = replace(self.endpoint, model=self.endpoint.model or serving.model)
            self.pacing = serving.unbatched_pacing


def _form_for(model: ServedModel, prompting: Prompting, sampling: Mapping[str, object]) -> RequestForm:
    may_misread = "presence_penalty" in sampling and model.owner not in _TAKE_PRESENCE_PENALTY
    implied = {"presence_penalty": sampling["presence_penalty"]} if may_misread else {}
    sent = {name: value for name, value in sampling.items() if name not in implied} | dict(prompting.extra_body)
    if model.owner == "llamacpp" and "repetition_penalty" in sent:
        sent.setdefault("repeat_penalty", sent["repetition_penalty"])
    return RequestForm(model.request_name, prompting.system_prompt, sent, implied)
