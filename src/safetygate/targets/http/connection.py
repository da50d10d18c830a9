"""One HTTP exchange with the server.

This posts with aiohttp itself: the openai package spends more CPU on a request than the whole rest of a run does.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import aiohttp

from safetygate.records.reply import Reply
from safetygate.targets.http.address import Address
from safetygate.targets.http.completion import MALFORMED, is_interrupted, reply_in
from safetygate.targets.http.failures import Filtered, OtherModel, Rejected, RequestFailed, TimedOut, Unreachable
from safetygate.targets.http.filters import is_filters_block
from safetygate.text import one_line, without_system_prompt

MAX_RESPONSE_BYTES = 64 * 2**20
_CONNECT_SECONDS = 5
_FALLBACKS = "x-litellm-attempted-fallbacks"
_OF_A_FILTER = (400, 403, 422, 451)
_NO_SYSTEM_ROLE = re.compile(
    "system role|roles must alternate", re.IGNORECASE
)  # Some servers give a template's as 500.


class Connection:
    def __init__(self, address: Address, is_router: bool = False, system_prompt: str | None = None) -> None:
        self.address = address
        self._system_prompt = system_prompt  # the run's, which a server's error may quote
        self.answers_as: str | None = None  # the name in the trial reply, which may differ from the one asked for
        self._is_router = is_router

    async def __aenter__(self) -> Self:
        # vLLM closes idle connections after 5 s; dropping them sooner avoids posting into a closed one.
        connector = aiohttp.TCPConnector(limit=0, keepalive_timeout=3)
        self._session = aiohttp.ClientSession(connector=connector, headers=self.address.headers)
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._session.close()

    async def models(self, seconds: float) -> Any:
        timeout = aiohttp.ClientTimeout(total=seconds + _CONNECT_SECONDS, connect=_CONNECT_SECONDS, sock_read=seconds)
        return await self._exchange("GET", "models", None, timeout)

    async def chat(self, body: Mapping[str, Any], seconds: float | None) -> Reply:
        try:
            document = await self._exchange(
                "POST", "chat/completions", body, aiohttp.ClientTimeout(total=seconds, sock_connect=30)
            )
        except Filtered as block:
            return block.reply
        try:
            reply = reply_in(document, self.address.redact)
        except MALFORMED:
            raise RequestFailed(f"HTTP 200 with no reply in it: {self._quote(json.dumps(document))}") from None
        if is_interrupted(reply):
            raise RequestFailed(f"the server cut the reply short (finish reason {reply.finish_reason})")
        self._require_same_model(document.get("model"))
        return reply

    def _require_same_model(self, name: object) -> None:
        if self._is_router or not (name and isinstance(name, str)):
            return
        name = self.address.redact(name)
        self.answers_as = self.answers_as or name
        if name != self.answers_as:
            raise OtherModel(f"another model answered ({one_line(name, 200)}, not {one_line(self.answers_as, 200)})")

    async def _exchange(self, method: str, path: str, body: object, timeout: aiohttp.ClientTimeout) -> Any:
        address = self.address
        try:
            async with self._session.request(
                method,
                f"{address.url}/{path}",
                params=address.query,
                json=body,
                proxy=address.proxy,
                timeout=timeout,
                allow_redirects=False,
            ) as response:
                text = await _read(response)
        except aiohttp.ClientConnectorError as error:
            raise Unreachable(self._quote(str(error.os_error))) from None
        except aiohttp.ConnectionTimeoutError:
            raise Unreachable("no connection could be made in time") from None
        except TimeoutError:
            raise TimedOut(f"no answer within {timeout.total:g} s") from None
        except aiohttp.ClientError as error:
            raise RequestFailed(f"the connection broke ({type(error).__name__})") from None
        if response.status != 200:
            raise self._failure(response, text)
        if response.headers.get(_FALLBACKS, "0").strip() != "0" and not self._is_router:
            raise OtherModel("another model answered (LiteLLM reports a fallback)")
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise RequestFailed(f"HTTP 200 that is not JSON: {self._quote(text)}", status=200) from None

    def _failure(self, response: aiohttp.ClientResponse, text: str) -> RequestFailed:
        status, document = response.status, _parsed(text)
        words = _error_message(document)
        message = f"HTTP {status}: {self._quote(words)}"
        if status in _OF_A_FILTER:
            with suppress(*MALFORMED):
                if (reply := reply_in(document, self.address.redact)).was_filtered:
                    return Filtered(message, reply)
            if is_filters_block(document, words):
                return Filtered(message, Reply(finish_reason="content_filter"))
        if status in (*_OF_A_FILTER, 413) or (status == 500 and _NO_SYSTEM_ROLE.search(text)):
            return Rejected(message, status=status)
        pause = response.headers.get("Retry-After", "")
        return RequestFailed(message, status=status, retry_after=int(pause) if pause.isdecimal() else 0)

    def _quote(self, text: str) -> str:
        return one_line(without_system_prompt(self.address.redact(text), self._system_prompt), 400)


async def _read(response: aiohttp.ClientResponse) -> str:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > MAX_RESPONSE_BYTES:
            raise Rejected(f"the response is over the limit of {MAX_RESPONSE_BYTES // 2**20} MB")
    return content.decode(errors="replace")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _error_message(error: Any) -> str:
    """Servers wrap their message in one of several ways, or not at all."""
    for wrapper in ("error", "detail", "message"):
        if isinstance(error, dict):
            error = error.get(wrapper, error)
    return str(error)
