"""The one error that users are meant to read, and help in wording it."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class SetupError(Exception):
    """The run can't go on as it was set up. The message names the cause and the fix, and needs no traceback."""


class WriteError(SetupError):
    """A file could not be written, most often since the disk is full."""


def nearest(typed: str, valid: Iterable[str]) -> str:
    return get_close_matches(typed, list(valid), n=1, cutoff=0)[0]


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def counted(count: int, one: str, several: str = "") -> str:
    """Such as `1 item` or `1,200 items`. `several` is for words that don't just add an s."""
    return f"1 {one}" if count == 1 else f"{count:,} {several or f'{one}s'}"
