"""Finding the function that a `scored` benchmark names."""

import hashlib
import importlib
import inspect
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from safetygate.errors import SetupError
from safetygate.scorers.scored import Scored
from safetygate.text import one_line


class Loaded(NamedTuple):
    scorer: Scored
    digest: str  # of its module


def load_scorer(name: str, thresholds: Path | None) -> Loaded:
    """Without a thresholds file the name comes from a stored run, which may have been downloaded.

    It can then name only the team's own code, and nothing that is installed.
    """
    module_name, _, function_name = name.partition(":")
    folders = [*(thresholds.absolute().parents if thresholds else ()), Path.cwd()]
    if root := _root_of(module_name, folders):
        sys.path[:] = [str(root), *(each for each in sys.path if each != str(root))]
    elif thresholds is None:
        raise SetupError(
            f"The run's scorer {name} is not under this folder. Run this where it is, or pass --thresholds."
        )
    try:
        importlib.invalidate_caches()
        module = importlib.import_module(module_name)
        function = getattr(module, function_name)
        inspect.signature(function).bind("item", "reply")
    except (Exception, SystemExit) as error:
        raise SetupError(
            f"The scorer {name} can't be used: {type(error).__name__}: {one_line(str(error), 300)}. Name a function "
            "that takes (item, reply), in a module under the thresholds file's folder or an installed one."
        ) from None
    source = Path(module.__file__).read_bytes().replace(b"\r\n", b"\n") if module.__file__ else b""
    return Loaded(Scored(name, function), hashlib.sha256(name.encode() + source).hexdigest()[:16])


def _root_of(module_name: str, folders: Sequence[Path]) -> Path | None:
    path = Path(*module_name.split("."))
    files = (f"{path}.py", path / "__init__.py")
    return next((folder for folder in folders if any((folder / each).is_file() for each in files)), None)
