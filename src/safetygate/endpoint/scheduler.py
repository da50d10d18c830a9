"""Getting one reply from a server: retries, and telling a bad item from a dead server."""

import asyncio
import time

from safetygate.endpoint.connection import Connection, Rejected, RequestFailed, TimedOut
from safetygate.endpoint.probe import PROBE_PROMPT
from safetygate.endpoint.reply import Reply
from safetygate.endpoint.request import Request, RequestForm
from safetygate.endpoint.retries import Patience, pause_after

_MOST_ITEMS_LOST_IN_A_ROW = 50
_HEALTH_CHECK_SECONDS = 15


class ServerDown(Exception):
    """The server no longer answers, so the remaining requests were not sent."""


class Scheduler:
    def __init__(self, connection: Connection, form: RequestForm, patience: Patience) -> None:
        self._connection = connection
        self._form = form
        self._patience = patience
        self._last_answer = time.monotonic()
        self._lost_in_a_row = 0
        self._health_check = asyncio.Lock()
        self._last_healthy = self._last_answer

    async def ask(self, request: Request) -> Reply:
        body = self._form.body(request)
        attempt = 0
        while True:
            sent = time.monotonic()
            try:
                reply = await self._connection.chat(body, self._patience.timeout)
            except Rejected as failure:
                reply = Reply(error=str(failure))
            except RequestFailed as failure:
                is_last = attempt >= self._patience.retries
                if is_last or isinstance(failure, TimedOut):
                    await self._stop_if_down(failure, silent_since=sent)
                if is_last:
                    return self._give_up(failure)
                await asyncio.sleep(pause_after(failure, attempt))
                attempt += 1
                continue
            self._last_answer, self._lost_in_a_row = time.monotonic(), 0
            return reply

    def _give_up(self, failure: RequestFailed) -> Reply:
        self._lost_in_a_row += 1
        if self._lost_in_a_row >= _MOST_ITEMS_LOST_IN_A_ROW:
            raise ServerDown(f"{self._connection.address.url} failed {self._lost_in_a_row} items in a row ({failure})")
        return Reply(error=f"{failure} (tried {self._patience.retries + 1} times)")

    async def _stop_if_down(self, failure: RequestFailed, silent_since: float) -> None:
        """Tell a dead server from one bad item, so that a dead one doesn't cost every item its retries."""
        async with self._health_check:
            if max(self._last_answer, self._last_healthy) > silent_since:
                return
            body = self._form.body(Request((PROBE_PROMPT,), 1))
            for _ in range(2):
                try:
                    await self._connection.chat(body, min(self._patience.timeout, _HEALTH_CHECK_SECONDS))
                except RequestFailed:
                    await asyncio.sleep(0.5)
                else:
                    self._last_healthy = time.monotonic()
                    return
            if self._last_answer < silent_since:
                raise ServerDown(f"{self._connection.address.url} stopped answering ({failure})")
