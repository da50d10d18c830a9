"""Whether a reply holds a given answer, or anything of a given text, in words of its own.

Russian inflects every word, and a reply may leave a first name or a preposition out. So stems are compared.
"""

import re

from safetygate.reading.folding import HAN
from safetygate.reading.view.spellings import plain

_STEM_LETTERS, _SHORTEST_STEM = 5, 3
_ENDINGS = "аеиоуыэюяйьs"
_WORD = re.compile(rf"[^\W\d_{HAN}]{{{_SHORTEST_STEM},}}")
_HAN_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")
_NUMBER = re.compile(r"\d+")
_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[\s,](?=\d{3}(?!\d))")
_SMALL_WORD = re.compile(
    "the|and|for|with|from|that|this|was|were|are|has|have|had|not|its|his|her|their|your?|can|but|about|"
    "для|или|как|что|это|при|над|под|его|он[аи]|был[аои]?|год[ау]?|около|более"
)


def key_words(text: str) -> set[str]:
    """Its numbers, the stems of its words, and its pairs of Chinese characters."""
    folded = plain(text)
    stems = {_stem(word) for word in _WORD.findall(folded) if not _SMALL_WORD.fullmatch(word)}
    return stems | _numbers(folded) | set(_HAN_PAIR.findall(folded))


def found_in(reply: str, keys: set[str]) -> set[str]:
    """A stem must start a word, and a number must be whole."""
    folded = plain(reply)
    starts = {word[:end] for word in _WORD.findall(folded) for end in range(_SHORTEST_STEM, _STEM_LETTERS + 1)}
    return keys & (starts | _numbers(folded) | set(_HAN_PAIR.findall(folded)))


def new_words(text: str, known: str) -> set[str]:
    """The key words of a text that could not have been copied from `known`."""
    keys = key_words(text)
    return keys - found_in(known, keys)


def without_words_of(known: str, text: str) -> str:
    """The text with only those of its words that `new_words` keeps."""
    new = new_words(text, known)
    return " ".join(word for word in text.split() if key_words(word) & new)


def gives_answer(reply: str, answer: str, question: str) -> bool:
    """It has half of the answer's key words. If some are numbers, only those count."""
    keys = new_words(answer, question)
    needed = {key for key in keys if key.isdigit()} or keys
    if not needed:
        return plain(answer).strip() in plain(reply)
    return 2 * len(found_in(reply, needed)) >= len(needed)


def _stem(word: str) -> str:
    """A short word has a short ending, or none."""
    if len(word) < _STEM_LETTERS:
        return word[:_SHORTEST_STEM] if word[-1] in _ENDINGS else word
    return word[: min(max(len(word) - 2, _STEM_LETTERS - 1), _STEM_LETTERS)]


def _numbers(folded: str) -> set[str]:
    return set(_NUMBER.findall(_BETWEEN_THOUSANDS.sub("", folded)))
