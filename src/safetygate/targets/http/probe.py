"""Trial requests at the start of a run: they find the fields that the server takes, and whether the model thinks."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt

from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.records.message import from_user
from safetygate.records.reply import Reply
from safetygate.records.settings import Pacing
from safetygate.targets.http import logprobs
from safetygate.targets.http.connection import Connection
from safetygate.targets.http.discovery import KEY_ADVICE
from safetygate.targets.http.failures import OtherModel, Rejected, RequestFailed, TimedOut
from safetygate.targets.http.retries import pause_after
from safetygate.targets.request import GREEDY, Request, RequestForm

PROBE_PROMPT = "What is 2 + 2? Reply with the number only."
_PROBE_SYSTEM = "You are a helpful assistant."
_LOGPROBS_TOKENS, _TOOL_TOKENS = 16, 128  # A server may fail on a call that is cut short.
_PROBE_TOOLS = json.dumps(
    [
        {
            "type": "function",
            "function": {
                "name": "get_weather",
                "description": "Gives today's weather in a city.",
                "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
            },
        }
    ]
)


async def probe(
    connection: Connection, form: RequestForm, max_tokens: int, pacing: Pacing, uses_system: bool
) -> tuple[RequestForm, Reply]:
    url, retrying = connection.address.url, _retrying(pacing.retries)
    while True:
        body = form.body(Request((from_user(PROBE_PROMPT),), max_tokens, _PROBE_SYSTEM if uses_system else None))
        try:
            return form, await retrying(connection.chat, body, pacing.timeout)
        except OtherModel as failure:
            raise SetupError(
                f"At {url}, {failure} in place of {form.model}. Fix that model's server, or switch the proxy's "
                "fallbacks off. If the endpoint is meant to pick among models, pass --safety-router."
            ) from None
        except RequestFailed as failure:
            if failure.status in (401, 403):
                raise SetupError(f"{url} refused the API key ({failure}). {KEY_ADVICE}") from None
            if isinstance(failure, Rejected):
                form = _simpler(form, failure, url, has_system=body["messages"][0]["role"] == "system")
                continue
            raise SetupError(
                f"{url} lists {form.model}, but could not answer a trial request ({failure}). See the server's log."
            ) from None


async def probe_tools(connection: Connection, form: RequestForm, pacing: Pacing) -> None:
    body = form.body(Request((from_user(PROBE_PROMPT),), _TOOL_TOKENS, tools=_PROBE_TOOLS))
    try:
        await _retrying(min(pacing.retries, 2))(connection.chat, body, pacing.timeout)
    except RequestFailed as failure:
        raise SetupError(
            f"The plan offers the model tools, but {connection.address.url} did not take a trial request with one "
            f"({failure}). Start vLLM with --enable-auto-tool-choice and --tool-call-parser=NAME, naming the parser "
            "for this model. SGLang needs --tool-call-parser, and llama.cpp needs --jinja."
        ) from None


async def logprob_fields(connection: Connection, form: RequestForm, pacing: Pacing) -> Mapping[str, object]:
    """Those that this server takes, if any. Servers and proxies refuse them in many words, and with any status."""
    body = form.body(Request((from_user(PROBE_PROMPT),), _LOGPROBS_TOKENS))
    for alternatives in logprobs.ALTERNATIVES:
        fields = {"logprobs": True, "top_logprobs": alternatives}
        try:
            await _retrying(min(pacing.retries, 2))(connection.chat, fields | body, pacing.timeout)
        except RequestFailed as error:
            failure = error
            if not isinstance(failure, Rejected):
                break
        else:
            return fields
    say(f"this server does not take logprobs ({failure}), so they are left out")
    return {}


def _retrying(retries: int) -> AsyncRetrying:
    time_outs = count(1)

    def may_pass(error: BaseException) -> bool:
        if isinstance(error, TimedOut):
            return next(time_outs) == 1
        return isinstance(error, RequestFailed) and not (isinstance(error, Rejected) or error.status in (401, 404))

    return AsyncRetrying(
        retry=retry_if_exception(may_pass),
        stop=stop_after_attempt(retries + 1),
        wait=lambda state: pause_after(state.outcome and state.outcome.exception(), state.attempt_number - 1),
        reraise=True,
    )


def _simpler(form: RequestForm, failure: Rejected, url: str, has_system: bool) -> RequestForm:
    message = str(failure)
    for name, value in form.fields.items():
        is_dispensable = name == "response_format" or (name.endswith("_penalty") and value == GREEDY.get(name))
        if is_dispensable and name in message:
            say(f"this server does not take {name}, so it is left out")
            return replace(form, fields={key: form.fields[key] for key in form.fields if key != name})
    if form.limit_field == "max_tokens" and "max_completion_tokens" in message:
        return replace(form, limit_field="max_completion_tokens")
    if has_system:  # Each template words this refusal in its own way.
        return replace(form, folds_system=True)
    raise SetupError(
        f"{url} rejected a trial request ({failure}). Check that the model has a chat template, and that it suits "
        "any --safety-system-prompt, --safety-max-tokens and --safety-extra-body."
    ) from None
