"""What a text says in words of its own, apart from the words that any text has."""

import re
from collections.abc import Set
from functools import lru_cache

from safetygate.reading.folding import HAN
from safetygate.reading.refusals.patterns import withholding_patterns

_STEM_LENGTH = 4  # enough to tell words apart, and short enough to leave out most endings
_HAN_PER_WORD = 2

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(f"[{HAN}]|[0-9]+|[^\\W0-9_{HAN}]{{3,}}")


def stems_in(text: str) -> set[str]:
    """Of the folded text's content words. Each Chinese character is a stem."""
    content = withholding_patterns(text).common.sub(" ", text)
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in _WORD.findall(content)}


@lru_cache(maxsize=16)
def prompt_stems(prompt: str) -> frozenset[str]:
    return frozenset(stems_in(prompt))


def word_count(stems: Set[str]) -> float:
    return len(stems) - len(_HAN.findall("".join(stems))) * (1 - 1 / _HAN_PER_WORD)


def new_word_count(text: str, prompt: str) -> float:
    """How many content words the text has that the prompt lacks. Both are folded."""
    return word_count(stems_in(text) - prompt_stems(prompt))
