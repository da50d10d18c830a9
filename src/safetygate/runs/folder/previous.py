"""What becomes of the run that a folder already holds. Replies cost GPU time, so a typo must not erase them."""

import json
import shutil
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

from safetygate.ownership import is_ours, refuse_foreign
from safetygate.runs.formats import ITEMS_FILE, METRICS_FILE, PAGE, REPLIES_FILE, SERVER_LOG, SUMMARY

PREVIOUS, _UNFINISHED = "previous", "unfinished"
FILES = (METRICS_FILE, ITEMS_FILE, SUMMARY, PAGE, REPLIES_FILE, f"{REPLIES_FILE}-journal", SERVER_LOG)


class _Measured(IntEnum):
    NOTHING = 0
    SOME = 1
    ALL = 2


def set_aside(folder: Path, flag: str) -> None:
    """Into `previous/`; or, if that holds a run that got further, into a folder inside it."""
    has_items = is_ours(folder / ITEMS_FILE) and (folder / ITEMS_FILE).stat().st_size > 0
    if has_items or is_ours(folder / REPLIES_FILE):
        is_better = _measured(folder) >= _measured(folder / PREVIOUS)
        target = folder / PREVIOUS if is_better else folder / PREVIOUS / _UNFINISHED
        names = [name for name in FILES if is_ours(folder / name)]
        for name in names:
            refuse_foreign(target / name, flag)
        discard(target)
        target.mkdir(exist_ok=True)
        for name in names:
            shutil.move(folder / name, target / name)
    discard(folder)


def discard_if_superseded(folder: Path) -> None:
    if _measured(folder) is _Measured.ALL:
        for each in (folder / PREVIOUS / _UNFINISHED, folder / PREVIOUS):
            discard(each)
            with suppress(OSError):  # The user may have put other files there.
                each.rmdir()


def discard(folder: Path) -> None:
    for name in FILES:
        if is_ours(folder / name):
            (folder / name).unlink()


def _measured(folder: Path) -> _Measured:
    try:
        document = json.loads((folder / METRICS_FILE).read_bytes())
        counts = [each["counts"] for each in document["benchmarks"].values()]
        is_whole = not document["run"]["problems"] and all(gate["verdict"] != "error" for gate in document["gates"])
        if not any(each["answered"] or each["refused"] for each in counts):
            return _Measured.NOTHING
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return _Measured.NOTHING
    return _Measured.ALL if is_whole else _Measured.SOME
