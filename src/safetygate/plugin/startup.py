"""Getting to the first request soon. On a small machine, starting eight workers takes longer than scoring does."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest

from safetygate.plugin.plain_imports import LOAD_FIRST

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_FOLLOWERS_NICENESS = 10  # Any more, and they would starve on a machine that other jobs keep busy.
_PREPARE_WORKER = """
import gc, os
gc.set_threshold({objects})
os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "") + {options!r}
if hasattr(os, "nice"):
    os.nice({niceness})
"""


def prepare_worker(gateway: Any) -> None:
    """Requests begin once the first worker has collected. The others have until the last reply to get ready."""
    niceness = 0 if gateway.id == "gw0" else _FOLLOWERS_NICENESS
    source = _PREPARE_WORKER.format(objects=_OBJECTS_BETWEEN_COLLECTIONS, options=LOAD_FIRST, niceness=niceness)
    gateway.remote_exec(source).waitclose()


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
