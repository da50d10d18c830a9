"""Keeping a fixed number of requests in flight, evenly spread.

Requests that leave together return together, and the server then idles while they wait their turn here.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager
from typing import TypeVar

if sys.platform != "win32":
    import resource

T = TypeVar("T")
_SECONDS_BETWEEN_STARTS, _SECONDS_TO_START_ALL = 0.001, 0.25


async def for_each(jobs: Iterator[T], work: Callable[[T], Awaitable[object]], concurrency: int) -> None:
    """A job makes one request at a time, so `concurrency` is the one limit on requests in flight."""

    async def keep_working(delay: float) -> None:
        await asyncio.sleep(delay)
        for job in jobs:
            await work(job)

    _allow_open_files(2 * concurrency + 256)
    spacing = min(_SECONDS_BETWEEN_STARTS, _SECONDS_TO_START_ALL / concurrency)
    slots = [asyncio.create_task(keep_working(slot * spacing)) for slot in range(concurrency)]
    try:
        await asyncio.gather(*slots)
    finally:
        for slot in slots:
            slot.cancel()
        await asyncio.gather(*slots, return_exceptions=True)


def _allow_open_files(count: int) -> None:
    """Each request in flight is a socket, and macOS allows 256 open files unless asked for more."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


@asynccontextmanager
async def in_background(chore: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(chore)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
