"""Getting one reply from a model's servers: retries, and telling a bad item from a dead server."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from safetygate.endpoint.connection import Rejected, RequestFailed, TimedOut
from safetygate.endpoint.probe import PROBE_PROMPT
from safetygate.endpoint.replicas import Replica, Replicas
from safetygate.endpoint.request import Request, RequestForm
from safetygate.endpoint.retries import retrying
from safetygate.endpoint.window import Window
from safetygate.records import Pacing, Reply

_MOST_ITEMS_LOST_IN_A_ROW = 50
_HEALTH_CHECK_SECONDS = 15
_OVERLOADED = (429, 503)
_FREE_RETRIES_PER_RETRY = 4
_LONGEST_FREE_PAUSE_SECONDS = 2


class ServerDown(Exception):
    """No server answers any more, so the remaining requests were not sent."""


@dataclass
class _Delivery:
    """One request, over all its attempts."""

    body: Mapping[str, object]
    replica: Replica | None = None  # the last that was tried
    attempts: int = 0
    free_retries: int = 0
    sent: float = 0
    last_failed: float = field(default_factory=time.monotonic)


class Scheduler:
    def __init__(self, replicas: Replicas, form: RequestForm, pacing: Pacing) -> None:
        self.replicas = replicas
        self.form = form
        self._pacing = pacing
        self._window = Window(pacing.timeout)
        self._last_answer = self._last_healthy = time.monotonic()
        self._lost_in_a_row = 0
        self._health_check = asyncio.Lock()

    async def ask(self, body: Mapping[str, object]) -> Reply:
        try:
            return self._answered(await retrying(self._pacing.retries)(self._attempt, _Delivery(body)))
        except Rejected as rejection:
            return self._answered(Reply(error=str(rejection)))
        except RequestFailed as failure:
            return self._give_up(failure)

    async def _attempt(self, delivery: _Delivery) -> Reply:
        most_free = _FREE_RETRIES_PER_RETRY * self._pacing.retries

        def is_free(failure: RequestFailed) -> bool:
            """A server that turns this request away while it answers others is busy, not broken."""
            is_busy = failure.status in _OVERLOADED and self._last_answer > delivery.last_failed
            delivery.last_failed = time.monotonic()
            delivery.free_retries += is_busy
            return is_busy and delivery.free_retries <= most_free

        delivery.attempts += 1
        try:
            return await retrying(most_free, is_free, _LONGEST_FREE_PAUSE_SECONDS)(self._send, delivery)
        except RequestFailed as failure:
            is_last = delivery.attempts > self._pacing.retries and not isinstance(failure, Rejected)
            if is_last or isinstance(failure, TimedOut):
                await self._stop_if_down(failure, silent_since=delivery.sent)
            raise

    async def _send(self, delivery: _Delivery) -> Reply:
        async with self._window:
            delivery.replica = self.replicas.choose(avoided=delivery.replica)
            delivery.sent, in_flight = time.monotonic(), self._window.in_flight
            try:
                reply = await self.replicas.send(delivery.replica, delivery.body, delivery.attempts == 1)
            except RequestFailed as failure:
                if failure.status in _OVERLOADED:
                    self._window.note_overload()
                raise
            self._window.note_answer(time.monotonic() - delivery.sent, in_flight)
            return reply

    def _answered(self, reply: Reply) -> Reply:
        self._last_answer, self._lost_in_a_row = time.monotonic(), 0
        return reply

    def _give_up(self, failure: RequestFailed) -> Reply:
        self._lost_in_a_row += 1
        if self._lost_in_a_row >= _MOST_ITEMS_LOST_IN_A_ROW:
            raise ServerDown(f"{self._addresses()} failed {self._lost_in_a_row} items in a row ({failure})")
        return Reply(error=f"{failure} (tried {self._pacing.retries + 1} times)")

    async def _stop_if_down(self, failure: RequestFailed, silent_since: float) -> None:
        """A trial request tells a dead server from one bad item, and spares every other item its retries."""
        async with self._health_check:
            body = self.form.body(Request((PROBE_PROMPT,), 1))
            for replica in self.replicas.all * 2:
                if max(self._last_answer, self._last_healthy) > silent_since:
                    return
                with suppress(RequestFailed):
                    await replica.connection.chat(body, min(self._pacing.timeout, _HEALTH_CHECK_SECONDS))
                    self._last_healthy = time.monotonic()
                    return
                await asyncio.sleep(0.5)
            if self._last_answer < silent_since:
                raise ServerDown(f"{self._addresses()} stopped answering ({failure})")

    def _addresses(self) -> str:
        return " and ".join(replica.connection.address.url for replica in self.replicas.all)
