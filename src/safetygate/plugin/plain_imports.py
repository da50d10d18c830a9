"""Importing the plugins that safetygate brings from their installed bytecode.

pytest rewrites the asserts in every module of every plugin's package. Where it can't cache the result, as in many CI
images, that is half of a worker's start. A team's own tests, conftest.py and plugins are still rewritten.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_PACKAGES = {"safetygate", "anyio", "platformdirs", "pytest_html", "pytest_metadata", "xdist"}
LOAD_FIRST = f" -p {__name__}"  # in a worker's PYTEST_ADDOPTS, since pytest loads installed plugins in no set order


class PlainImports:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.partition(".")[0] in _PACKAGES else None


def import_plainly() -> None:
    finder: Any = PlainImports
    if sys.meta_path[0] is not finder:
        sys.meta_path.insert(0, finder)


def pytest_addoption() -> None:
    """The earliest hook. A test that starts pytest itself must not inherit this plugin."""
    import_plainly()
    if options := os.environ.pop("PYTEST_ADDOPTS", "").removesuffix(LOAD_FIRST):
        os.environ["PYTEST_ADDOPTS"] = options
