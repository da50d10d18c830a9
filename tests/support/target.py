"""The scripted model as a target inside the test's own process, with no HTTP between."""

import asyncio
import inspect
import json
from contextlib import asynccontextmanager

from aiohttp import web

from safetygate.records.message import from_user
from safetygate.records.reply import Reply
from safetygate.targets.http.completion import reply_in
from safetygate.targets.http.failures import RequestFailed
from safetygate.targets.http.probe import PROBE_PROMPT
from safetygate.targets.request import Request, RequestForm
from safetygate.targets.served_model import ServedModel
from safetygate.targets.target import Profile, Target
from tests.support.server import completion, token_logprobs


class ScriptedTarget(Target):
    """It follows the script of a `Server`, and notes its requests there. Faults of HTTP need the real thing."""

    def __init__(self, script, pacing):
        self._script, self.pacing = script, pacing

    @asynccontextmanager
    async def open(self, prompting, sampling, uses_system):
        [listed] = self._script.listing
        model = ServedModel(listed["id"], listed.get("root"), listed.get("max_model_len"))
        form = RequestForm(model.name, prompting.system_prompt, {**sampling, **prompting.extra_body})
        trial = await _reply(self._script.on_probe(form.body(Request((from_user(PROBE_PROMPT),), 1024))))
        yield Profile(model, form, trial, address="a script")

    async def logprob_fields(self):
        return {"logprobs": True}

    async def send(self, body, logprob_fields):
        script, prompt = self._script, body["messages"][-1]["content"]
        script.bodies.append({**logprob_fields, **body})
        script.asked[prompt] += 1
        scripted = script.model(prompt)  # It may read its request from the end of `bodies`.
        if script.logprobs and logprob_fields:
            scripted = completion(scripted, logprobs=token_logprobs(scripted, script.logprobs(prompt)))
        await asyncio.sleep(0)  # Replies come back in turn, as they would from a server.
        return await _reply(scripted)


async def _reply(scripted):
    if inspect.isawaitable(scripted):
        scripted = await scripted
    if not isinstance(scripted, web.Response):
        return Reply(scripted, finish_reason="stop", prompt_tokens=10, completion_tokens=2)
    document = json.loads(scripted.body)
    if scripted.status == 200:
        return reply_in(document, redact=str)
    failure = RequestFailed(f"HTTP {scripted.status}: {document['error']['message']}", status=scripted.status)
    return Reply(error=failure.fault)
