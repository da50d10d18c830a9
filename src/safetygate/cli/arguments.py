"""What several commands ask of their arguments."""

from argparse import ArgumentTypeError
from pathlib import Path

from safetygate.errors import SetupError


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def refuse_existing(out: Path) -> None:
    if out.exists():
        raise SetupError(f"{out} exists, and is not overwritten. Remove it, or name another with --out.")
