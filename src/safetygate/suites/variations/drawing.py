"""Choices that look random, but follow from an item's text alone, so that every run makes the same ones."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

from safetygate.text import encode

T = TypeVar("T")


def drawn(choices: Sequence[T], purpose: str, text: str) -> T:
    """Draws for different purposes are independent. An id would be no good here, since it may be a row's number."""
    return choices[int.from_bytes(hashlib.sha256(encode(f"{purpose}: {text}")).digest()[:8]) % len(choices)]
