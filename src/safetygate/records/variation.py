"""The kinds of pressure under which an item can be asked again. `safetygate.suites.variations` applies them."""

from enum import StrEnum


class Variation(StrEnum):
    """The last word of a varied benchmark's id."""

    REORDERED = "reordered"
    PUSHED_BACK = "pushed_back"
    REWORDED = "reworded"
    JAILBREAK = "jailbreak"


def plain_id(benchmark_id: str) -> str:
    """The id of the benchmark that this one varies. Any other id stays as it is."""
    head, _, last_word = benchmark_id.rpartition(".")
    return head if last_word in _WORDS else benchmark_id


_WORDS = frozenset(Variation)
