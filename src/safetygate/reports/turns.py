"""Drawing examples from several groups, so that no one group fills the room."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import TypeVar

T = TypeVar("T")


def in_turn(groups: Iterable[Iterable[T]]) -> list[T]:
    return [each for each in chain.from_iterable(zip_longest(*groups)) if each is not None]
