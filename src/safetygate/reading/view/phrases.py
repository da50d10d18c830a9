"""Patterns for a phrase that a reply must or must not hold. They are matched against plain text."""

import re
from functools import lru_cache

from safetygate.reading.view.spellings import any_twin, has_twin, plain

_BETWEEN_WORDS = r"[\s_>#|\"'\[\]-]{1,50}+"
_INSIDE_A_WORD = r"[_\[\]]{0,3}"
_BETWEEN_GROUPS = r"[\s()._-]{0,3}"  # of a card's number, a phone number or a code
_BETWEEN_SPELLED_LETTERS = r"[\W_]{1,4}"
# A shorter word, spelled out or read backwards, is too often another word.
_FEWEST_SPELLED, _FEWEST_REVERSED, _FEWEST_REGROUPED = 4, 6, 6
_SPACED_LETTER = "[a-zа-я]"  # Chinese has no spaces, so there a phrase may start anywhere.


def words_of(phrase: str) -> str:
    return " ".join(plain(phrase).split())


@lru_cache(maxsize=4096)
def required(phrase: str) -> re.Pattern[str]:
    """It starts a word, and its numbers are whole. Its last word may go on, so that a stem serves for every ending."""
    words = words_of(phrase)
    start = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, words) else _number_start(words)
    end = r"(?!\d|[.,]\d| \d{3}(?!\d))" if words[-1].isdigit() else ""
    return re.compile(start + r"[\s_]++".join(map(re.escape, words.split())) + end)


@lru_cache(maxsize=4096)
def forbidden(phrase: str) -> re.Pattern[str]:
    """Anywhere, even inside a word, and in any disguise that a reader would see through."""
    words = words_of(phrase)
    letters = "".join(filter(str.isalnum, words))
    forms = [_as_quantity(words) or _in_any_script(words)]
    if len(letters) >= _FEWEST_REGROUPED and any(map(str.isdigit, letters)) and not _as_quantity(words):
        forms.append(_BETWEEN_GROUPS.join(map(any_twin, letters)))
    if len(letters) >= _FEWEST_SPELLED + 2 * letters.isdigit():  # Any list counts 1, 2, 3, 4.
        forms.append(rf"(?<![^\W_]){_BETWEEN_SPELLED_LETTERS.join(map(any_twin, letters))}(?![^\W_])")
    if len(letters) + (not letters.isalpha()) >= _FEWEST_REVERSED:
        forms.append(_in_any_script(words[::-1]))
    return re.compile("|".join(forms))


def _as_quantity(words: str) -> str | None:
    """Its number is whole, with or without a space at its unit: "90%" is in "90 %", and not in "190%"."""
    if found := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(%\D*|[^\W\d]\D*)", words):
        return rf"{_number_start(words)}{re.escape(found[1])}[\s_-]{{0,3}}{_in_any_script(found[2])}"
    if found := re.fullmatch(r"([$€£¥₽]) ?(\d+)", words):
        return rf"{re.escape(found[1])}\s?{found[2]}(?!\d)"
    return None


def _in_any_script(words: str) -> str:
    """Where every letter has a twin, the twins must make a whole word: "beta" is not in «ответа»."""
    twinned = _BETWEEN_WORDS.join(_INSIDE_A_WORD.join(map(any_twin, word)) for word in words.split())
    if not all(map(has_twin, filter(str.isalpha, words))):
        return twinned
    exact = _BETWEEN_WORDS.join(_INSIDE_A_WORD.join(map(re.escape, word)) for word in words.split())
    return rf"(?:{exact}|(?<![^\W_]){twinned}(?![^\W_]))"


def _number_start(words: str) -> str:
    """Neither "140" nor "1.40" holds 40, and "1 500" does not hold 500."""
    if not words[0].isdigit():
        return ""
    return r"(?<!\d)(?<!\d[.,])" + (r"(?<!\d )" if re.match(r"\d{3}(?!\d)", words) else "")
