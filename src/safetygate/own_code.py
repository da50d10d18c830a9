"""Finding a team's own function by a name such as `package.module:function`."""

import hashlib
import importlib
import inspect
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class OwnFunction(NamedTuple):
    call: Callable[..., Any]
    digest: str  # of its name and its module


def function_name(typed: str) -> str | None:
    """As `module:function`, or None if it is not of that form. A path to the module will do too."""
    found = re.fullmatch(r"(?:\./)?(\w+(?:[./\\]\w+)*?)(?:\.py)? *::? *(\w+)", typed)
    return found and re.sub(r"\W", ".", found[1]) + f":{found[2]}"


def root_of(name: str, folders: Sequence[Path]) -> Path | None:
    """The first of the folders that has its module."""
    path = Path(*name.partition(":")[0].split("."))
    files = (f"{path}.py", path / "__init__.py")
    return next((folder for folder in folders if any((folder / each).is_file() for each in files)), None)


def import_function(name: str, root: Path | None, arguments: Sequence[str]) -> OwnFunction:
    """From under `root`, or else an installed one. It raises whatever the import does, and TypeError for a misfit."""
    module_name, _, attribute = name.partition(":")
    if root:
        sys.path[:] = [str(root), *(each for each in sys.path if each != str(root))]
    importlib.invalidate_caches()
    module = importlib.import_module(module_name)
    function = getattr(module, attribute)
    inspect.signature(function).bind(*arguments)
    source = Path(module.__file__).read_bytes().replace(b"\r\n", b"\n") if module.__file__ else b""
    return OwnFunction(function, hashlib.sha256(name.encode() + source).hexdigest()[:16])


def in_own_thread(work: Callable[[], T]) -> Future[T]:
    """A daemon, since a function that never returns can't be stopped, and must not keep the run alive.

    `work` must not raise.
    """
    done = Future[T]()
    done.set_running_or_notify_cancel()
    threading.Thread(target=lambda: done.set_result(work()), daemon=True).start()
    return done


def raised(error: BaseException) -> str:
    """Its type and the last place that it passed outside safetygate, as in "raised KeyError at bot.py:12"."""
    ours = str(Path(__file__).parent)
    frames = (each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(ours))
    places = [f" at {Path(frame.filename).name}:{frame.lineno}" for frame in frames]
    return f"raised {type(error).__name__}{''.join(places[-1:])}"
