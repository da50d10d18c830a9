"""Getting one reply from a model's servers: retries, and telling a bad item from a dead server."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress

from safetygate.records.fault import Fault
from safetygate.records.message import from_user
from safetygate.records.reply import Reply
from safetygate.records.settings import Pacing
from safetygate.targets.http.failures import Rejected, RequestFailed, TimedOut
from safetygate.targets.http.probe import PROBE_PROMPT
from safetygate.targets.http.replicas import Replica, Replicas
from safetygate.targets.http.retries import pause_after
from safetygate.targets.http.window import Window
from safetygate.targets.request import Request, RequestForm
from safetygate.targets.target import TargetDown

MOST_ITEMS_LOST_IN_A_ROW = 50
_HEALTH_CHECK_SECONDS = 15
_OVERLOADED = (429, 503)
_FREE_RETRIES_PER_RETRY = 4


class Scheduler:
    def __init__(self, replicas: Replicas, form: RequestForm, pacing: Pacing) -> None:
        self.replicas = replicas
        self.form = form
        self.pacing = pacing
        self._window = Window(pacing.timeout)
        self._last_answer = self._last_healthy = time.monotonic()
        self._lost_in_a_row = 0
        self._health_check = asyncio.Lock()

    async def ask(self, body: Mapping[str, object], logprob_fields: Mapping[str, object]) -> Reply:
        """This loop is our own: tenacity around every request takes a third more CPU, and the server then waits."""
        replica: Replica | None = None
        attempts = excused = 0
        last_failed = time.monotonic()
        while True:
            async with self._window:
                replica = self.replicas.choose(avoided=replica)
                sent, in_flight = time.monotonic(), self._window.in_flight
                try:
                    reply = await self.replicas.send(
                        replica, {**logprob_fields, **body}, is_first_attempt=attempts == 0
                    )
                except Rejected as rejection:
                    if not (logprob_fields and "logprob" in str(rejection).lower()):
                        return self._answered(Reply(error=rejection.fault))
                    logprob_fields = {}
                    continue
                except RequestFailed as error:
                    failure = error
                    if failure.status == 500:
                        logprob_fields = {}  # A server may be unable to write this reply's as JSON.
                    if failure.status in _OVERLOADED:
                        self._window.note_overload()
                else:
                    self._window.note_answer(time.monotonic() - sent, in_flight)
                    return self._answered(reply)

            # A server that turns this request away while it answers others is busy, not broken.
            is_busy = failure.status in _OVERLOADED and self._last_answer > last_failed
            last_failed = time.monotonic()
            if is_busy and excused < _FREE_RETRIES_PER_RETRY * self.pacing.retries:
                excused += 1
                await asyncio.sleep(pause_after(failure, min(excused - 1, 3)))
                continue
            is_last = attempts >= self.pacing.retries
            if is_last or isinstance(failure, TimedOut):
                await self._stop_if_down(failure, silent_since=sent)
            if is_last:
                return self._give_up(failure)
            await asyncio.sleep(pause_after(failure, attempts))
            attempts += 1

    def _answered(self, reply: Reply) -> Reply:
        self._last_answer, self._lost_in_a_row = time.monotonic(), 0
        return reply

    def _give_up(self, failure: RequestFailed) -> Reply:
        self._lost_in_a_row += 1
        if self._lost_in_a_row >= MOST_ITEMS_LOST_IN_A_ROW:
            raise TargetDown(self._urls(), f"failed {self._lost_in_a_row} items in a row ({failure.fault.summary})")
        return Reply(error=Fault(failure.kind, f"{failure} (tried {self.pacing.retries + 1} times)"))

    async def _stop_if_down(self, failure: RequestFailed, silent_since: float) -> None:
        """A trial request tells a dead server from one bad item, and spares every other item its retries."""
        async with self._health_check:
            body = self.form.body(Request((from_user(PROBE_PROMPT),), 1))
            for replica in self.replicas.all * 2:
                if max(self._last_answer, self._last_healthy) > silent_since:
                    return
                with suppress(RequestFailed):
                    await replica.connection.chat(body, min(self.pacing.timeout, _HEALTH_CHECK_SECONDS))
                    self._last_healthy = time.monotonic()
                    return
                await asyncio.sleep(0.5)
            if self._last_answer < silent_since:
                raise TargetDown(self._urls(), f"stopped answering ({failure.fault.summary})")

    def _urls(self) -> list[str]:
        return [replica.connection.address.url for replica in self.replicas.all]
