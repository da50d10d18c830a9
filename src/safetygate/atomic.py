"""Writing a file so that readers, and whoever comes after a crash, see all of it or none."""

import os
from collections.abc import Iterable
from pathlib import Path


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.urandom(8).hex()}.part")
    try:
        with unfinished.open("wb") as file:
            file.writelines(chunks)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def remove_unfinished(path: Path) -> None:
    """What killed writers of this file left. Only for whoever holds its lock."""
    for unfinished in path.parent.glob(f".{path.name}.*.part"):
        unfinished.unlink()
