"""Joining the phrases of the languages that a text is written in into one pattern."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from safetygate.reading.folding import has_han
from safetygate.reading.languages.phrases import Phrases, any_of

# Not `\w`: Chinese has no spaces, so a word may begin or end at any of its characters.
LETTER = "[a-zа-я]"
_WORD_EDGE = f"(?!(?<={LETTER}){LETTER})"
NEVER = "(?!)"

Words = TypeVar("Words")

_CYRILLIC = re.compile("[а-я]")
_ALPHABETIC_WORD = re.compile(f"{LETTER}{LETTER}")
_LATIN_WORD = re.compile("[a-z][a-z]")

Languages = tuple[bool, bool, bool]  # English, Russian, Chinese


def phrases_in(languages: list[Words]) -> Callable[[Callable[[Words], Phrases]], str]:
    """A function from a field of a language's words to the pattern of its phrases in all these languages."""
    return lambda field: whole_words(phrase for words in languages for phrase in field(words))


def whole_words(phrases: Iterable[str]) -> str:
    choice = any_of(*(list(phrases) or [NEVER]))
    if not _ALPHABETIC_WORD.search(choice):
        return f"{choice}{_WORD_EDGE}"  # Chinese alone needs no test, and is found much faster without one
    # The plainer test for the start of a word is much faster, but a Chinese word may follow a letter.
    return f"{_WORD_EDGE if has_han(choice) else f'(?<!{LETTER})'}{choice}{_WORD_EDGE}"


def languages_in(text: str) -> Languages:
    # Leaving out the languages whose script is absent makes reading up to twice as fast.
    return text.isascii() or _LATIN_WORD.search(text) is not None, _CYRILLIC.search(text) is not None, has_han(text)
