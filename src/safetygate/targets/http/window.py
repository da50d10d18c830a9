"""How many requests may be in flight. It starts wide open, and narrows if the server can't keep up."""

import asyncio
import math
from collections import deque

# A 429 or 503 costs one place and an answer wins a tenth back, so a steady few per cent of them cost nothing.
_GROWTH_PER_ANSWER = 0.1


class Window:
    def __init__(self, timeout: float) -> None:
        self.size = math.inf
        self.in_flight = 0
        self._longest_wait = timeout / 2
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def __aenter__(self) -> None:
        if not self._waiting and self.in_flight + 1 <= self.size:
            self.in_flight += 1
            return
        self._waiting.append(turn := asyncio.get_running_loop().create_future())
        await turn

    async def __aexit__(self, *error: object) -> None:
        self.in_flight -= 1
        while self._waiting and self.in_flight + 1 <= self.size:
            if not (turn := self._waiting.popleft()).done():
                self.in_flight += 1
                turn.set_result(None)

    def note_answer(self, seconds: float, in_flight_when_sent: int) -> None:
        if seconds > self._longest_wait:
            self.size = max(1, min(self.size, in_flight_when_sent * self._longest_wait / seconds))
        elif seconds < self._longest_wait / 2:
            self.size = min(self.size + _GROWTH_PER_ANSWER, max(self.size, self.in_flight + 2))

    def note_overload(self) -> None:
        self.size = max(1, (self.in_flight if self.size == math.inf else self.size) - 1)
