"""A run's first requests, sent while the trial request is still out.

The server would else stand idle for the length of one reply, which for a model that thinks is many seconds.
"""

import asyncio
from collections.abc import Mapping, Sequence

from safetygate.endpoint.reply import Reply
from safetygate.endpoint.scheduler import Scheduler
from safetygate.endpoint.slots import for_each
from safetygate.endpoint.store import request_key

_SECONDS_TO_REJECT = 0.03  # A server nearby that can't take the trial says so at once, and is spared the rest.

Body = Mapping[str, object]


class HeadStart:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._sent: list[asyncio.Task[Reply]] = []
        self._unclaimed: dict[bytes, asyncio.Task[Reply]] = {}
        self._is_given_up = False

    async def send(self, bodies: Sequence[Body]) -> None:
        """If this is cancelled, what has been sent stays in flight."""
        if bodies:
            await asyncio.sleep(_SECONDS_TO_REJECT)
            await for_each(iter(bodies), self._send_one, len(bodies))

    def claim(self, body: Body) -> asyncio.Task[Reply] | None:
        return self._unclaimed.pop(request_key(body, None), None) if self._unclaimed else None

    def give_up(self) -> None:
        """A trial that failed is tried again with the server to itself, and perhaps with other fields."""
        self._is_given_up = True
        self._unclaimed.clear()
        for request in self._sent:
            request.cancel()

    async def aclose(self) -> None:
        self.give_up()
        await asyncio.gather(*self._sent, return_exceptions=True)

    async def _send_one(self, body: Body) -> None:
        key = request_key(body, None)
        if not self._is_given_up and key not in self._unclaimed:
            self._unclaimed[key] = request = asyncio.create_task(self._scheduler.ask(body))
            self._sent.append(request)
            await asyncio.wait([request])
