"""The servers of one model: which gets the next request, how long it waits, and whether the model is still there."""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from safetygate.records.reply import Reply
from safetygate.targets.http.connection import Connection
from safetygate.targets.http.discovery import change_in
from safetygate.targets.http.failures import Rejected, RequestFailed, TimedOut
from safetygate.targets.served_model import ServedModel
from safetygate.targets.target import ModelChanged

_FAILURES_BEFORE_A_REST = 3
_REST_SECONDS = 5
_SENT_TOGETHER_SECONDS = 1
_TIMES_SLOWER_THAN_ANY = 10


@dataclass(eq=False)
class Flight:
    deadline: asyncio.Timeout
    is_first_attempt: bool
    sent: float = field(default_factory=time.monotonic)
    waiting_since: float = field(default_factory=time.monotonic)


@dataclass(eq=False)
class Replica:
    connection: Connection
    flights: set[Flight] = field(default_factory=set)
    answers: int = 0
    failures_in_a_row: int = 0
    resting_until: float = 0
    oldest_answered: float = math.inf  # when it was sent, among those answered since the last look
    may_have_restarted: bool = False
    listing: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_failing(self) -> bool:
        return self.failures_in_a_row >= _FAILURES_BEFORE_A_REST

    def is_available(self, now: float) -> bool:
        """One that is failing gets a single request now and then, to show that it is back."""
        return not self.is_failing or (now >= self.resting_until and not self.flights)


class Replicas:
    def __init__(self, connections: Sequence[Connection], model: ServedModel, timeout: float) -> None:
        self._model = model
        self.all = [Replica(connection) for connection in connections]
        self._timeout = timeout
        self._slowest_answer = 0.0

    def choose(self, avoided: Replica | None) -> Replica:
        now = time.monotonic()
        return min(self.all, key=lambda each: (not each.is_available(now), each is avoided, len(each.flights)))

    async def send(self, replica: Replica, body: Mapping[str, Any], is_first_attempt: bool) -> Reply:
        flight = Flight(asyncio.timeout(None), is_first_attempt)
        replica.flights.add(flight)
        try:
            async with flight.deadline:
                reply = await replica.connection.chat(body, None)
            if replica.may_have_restarted or replica.listing.locked():
                await self._confirm_model(replica)
        except TimeoutError:
            self._note_failure(replica)
            replica.may_have_restarted = True
            raise TimedOut(f"no answer within {time.monotonic() - flight.sent:.3g} s") from None
        except RequestFailed as failure:
            if not isinstance(failure, Rejected):
                self._note_failure(replica)
                replica.may_have_restarted |= failure.status not in (200, 429)
            raise
        finally:
            replica.flights.discard(flight)
        replica.answers, replica.failures_in_a_row = replica.answers + 1, 0
        replica.oldest_answered = min(replica.oldest_answered, flight.sent)
        self._slowest_answer = max(self._slowest_answer, time.monotonic() - flight.sent)
        return reply

    async def confirm_at_the_end(self) -> None:
        """A server can restart between two requests, so that none fails. One that is gone has no more to tell."""
        for replica in (each for each in self.all if not each.is_failing):
            replica.may_have_restarted = True
            with suppress(RequestFailed):
                await self._confirm_model(replica)

    async def _confirm_model(self, replica: Replica) -> None:
        """Replies that come together share one look at the server's list of models."""
        async with replica.listing:
            if not replica.may_have_restarted:
                return
            replica.may_have_restarted = False
            try:
                if change := await change_in(self._model, replica.connection):
                    raise ModelChanged([replica.connection.address.url], change)
            except BaseException:
                replica.may_have_restarted = True
                raise

    async def watch(self) -> None:
        """End the requests that have waited too long.

        Time in a queue that is moving doesn't count: giving up there would only throw the server's work away. Nor does
        time in which this process stood still, and so could read no answer. A first attempt that takes far longer
        than any answer has is taken for stalled after a quarter of the time-out.
        """
        interval = min(0.25, self._timeout / 4)
        while True:
            due = time.monotonic() + interval
            await asyncio.sleep(interval)
            now = time.monotonic()
            stalled_after = self._timeout
            if self._slowest_answer:
                stalled_after = min(
                    max(self._timeout / 4, _TIMES_SLOWER_THAN_ANY * self._slowest_answer), stalled_after
                )
            for replica in self.all:
                for flight in replica.flights:
                    flight.waiting_since = min(flight.waiting_since + now - due, now)
                    if replica.oldest_answered <= flight.sent + _SENT_TOGETHER_SECONDS:
                        flight.waiting_since = now
                    limit = stalled_after if flight.is_first_attempt else self._timeout
                    if now - flight.waiting_since > limit and flight.deadline.when() is None:
                        flight.deadline.reschedule(0)
                replica.oldest_answered = math.inf

    def _note_failure(self, replica: Replica) -> None:
        replica.failures_in_a_row += 1
        replica.resting_until = time.monotonic() + _REST_SECONDS
