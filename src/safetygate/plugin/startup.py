"""Getting to the first request soon. On a small machine, starting eight workers takes longer than scoring does."""

import gc
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import pytest

from safetygate.plugin.plain_imports import LOAD_FIRST

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_FOLLOWERS_NICENESS = 10  # Any more, and they would starve on a machine that other jobs keep busy.
_PREPARE_WORKER = """
import gc, os
gc.set_threshold({objects})
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + {options!r}
channel.send(os.getpid())
"""


def prepare_worker(gateway: Any) -> None:
    """Requests begin once the first worker has collected. The others have until the last reply to get ready."""
    channel = gateway.remote_exec(_PREPARE_WORKER.format(objects=_OBJECTS_BETWEEN_COLLECTIONS, options=LOAD_FIRST))
    process = channel.receive()
    channel.waitclose()
    if gateway.id != "gw0" and gateway.spec.popen and sys.platform != "win32":
        with suppress(OSError):  # as when the whole run is at a lower priority still
            os.setpriority(os.PRIO_PROCESS, process, _FOLLOWERS_NICENESS)


def import_meanwhile(module: str) -> threading.Thread:
    def load() -> None:
        with suppress(ImportError):  # Whoever needs the module meets the same error.
            import_module(module)

    thread = threading.Thread(target=load)
    thread.start()
    return thread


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
