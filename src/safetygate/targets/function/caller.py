"""Calling a team's function away from the run's own event loop, so that one that blocks holds up nothing else."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from typing import Any, Self

from safetygate.own_code import in_own_thread


class Caller:
    """Each call starts in a thread. Coroutines all go on in one event loop, so that they can share a client."""

    def __init__(self, function: Callable[[Any], object]) -> None:
        self._function = function

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        in_own_thread(self._keep_running)
        return self

    def __exit__(self, *error: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def call(self, argument: object) -> object:
        """What it returned, or the exception that it raised. To cancel this cancels a coroutine, but not a thread."""
        returned = await asyncio.wrap_future(in_own_thread(lambda: self._started(argument)))
        if not inspect.isawaitable(returned):
            return returned
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_awaited(returned), self._loop))

    def _started(self, argument: object) -> object:
        try:
            return self._function(argument)
        except BaseException as error:  # `sys.exit` and `pytest.skip` too
            return error

    def _keep_running(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:  # It cancels what is left at the end.
            runner.get_loop().run_forever()


async def _awaited(returned: Awaitable[object]) -> object:
    try:
        return await returned
    except BaseException as error:
        return error
