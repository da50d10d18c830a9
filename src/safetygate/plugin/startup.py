"""Getting to the first request soon. On a small machine, starting eight workers takes longer than scoring does."""

import gc
import inspect
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

from safetygate.plugin.plain_imports import LOAD_FIRST

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_ANY_WORKER = f"""
import gc, os
gc.set_threshold({_OBJECTS_BETWEEN_COLLECTIONS})
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + {LOAD_FIRST!r}
"""
# Any nicer, and it would starve on a machine that other jobs keep busy. It waits 2 s at most, for a slow conftest.py.
_FOLLOWER = """
import time
if hasattr(os, "nice"):
    os.nice(10)
for _ in range(100):
    if os.path.exists({collected!r}):
        break
    time.sleep(0.02)
"""


class WorkerStart:
    """Requests begin once the first worker has collected, so the others stand back until then."""

    def __init__(self, collected: Path) -> None:
        self._collected = collected
        self._workers = 0

    @pytest.hookimpl(optionalhook=True, wrapper=True)
    def pytest_xdist_getremotemodule(self) -> Generator[None, object, object]:
        module = yield
        if not isinstance(module, ModuleType):
            return module
        self._workers += 1
        waiting = _FOLLOWER.format(collected=str(self._collected)) if self._workers > 1 else ""
        return f"{_ANY_WORKER}{waiting}exec(compile({inspect.getsource(module)!r}, {module.__file__!r}, 'exec'))"

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        if self._workers:
            import_module("safetygate.run.measurement")  # while the first worker collects


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A run makes millions of objects and keeps nearly all of them, so looking for garbage among them is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def spare_last_collections(config: pytest.Config) -> None:
    """pytest and Python both look for garbage as they end. A program that called pytest and goes on needs that."""
    if list(config.invocation_params.args) == sys.argv[1:]:
        gc.freeze()
