"""Getting to the first request soon. On a small machine, starting eight workers takes longer than scoring does."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class PlainImports:
    """pytest rewrites the asserts in every module of a plugin's package. Ours have none, and where bytecode isn't
    cached, as in many CI images, each process would compile them all again."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("safetygate.") else None


def import_plainly() -> None:
    finder: Any = PlainImports
    if sys.meta_path[0] is not finder:
        sys.meta_path.insert(0, finder)


def let_first_worker_lead(gateway: Any) -> None:
    """Requests begin once one worker has collected. The others have until the last reply to get ready."""
    lower_priority = "os.nice(19)" if gateway.id != "gw0" and hasattr(os, "nice") else ""
    gateway.remote_exec(
        f"import gc, os; gc.set_threshold({_OBJECTS_BETWEEN_COLLECTIONS}); {lower_priority}"
    ).waitclose()


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A run makes millions of objects and keeps nearly all of them, so looking for garbage among them is wasted."""
    atexit.register(gc.freeze)
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
