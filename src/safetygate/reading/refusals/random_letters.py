"""Telling words from random Latin or Cyrillic letters, by the odds of each pair of adjacent letters."""

import re
from functools import cache, lru_cache
from itertools import pairwise, product
from math import log

from safetygate.reading.languages.spelling import (
    COMMON_CLUSTERS,
    CYRILLIC_LETTERS,
    FORBIDDEN_PAIRS,
    FUNCTION_WORDS,
    LATIN_LETTERS,
    NEIGHBOURING_LETTERS,
    VOWELS,
)

# All of these are natural logarithms of the odds that writing, rather than chance, produced something.
_ALTERNATION = 0.4  # a vowel beside a consonant
_COMMON_CLUSTER = 0.2
_RARE_CLUSTER = -1.5
_FORBIDDEN = -3.0
_CHANGE_OF_ALPHABET = -2.0
_LETTER_BESIDE_DIGIT = -0.7
_LONE_LETTER = -0.6
_NATIONAL_LETTER = 2.5  # such as "ß" or «қ»: the word follows spelling rules that are not known here
_FUNCTION_WORD = 6.0
_SURELY_WORDS = 12.0  # chance gets this far less than once in 100,000 tries, so reading stops here
_SURELY_RANDOM = -3.5
_RANDOM_LETTER = -0.15  # random letters average about -1, and prose about 0.5
_RANDOM_SHORT_TEXT = -16.0  # a few letters are often an abbreviation or a name

_SHORT_TEXT = 25

# An address or a path is real, whatever its letters.
_ADDRESS = re.compile(r"https?://|www\.|(?<=\w)@[a-z]{2,20}\.[a-z]{2}|\.(?:com|org|ru|cn)\b|/(?:etc|usr|var|dev|tmp)/")
# In code and formulas, letters stand for things. Random signs seldom fall into these shapes.
_NOTATION = re.compile(
    r" [=+→×≈] | -{1,2}[a-z]{1,12}\b|\b[a-z]\^[0-9]|\(\)[;.\n]|[0-9]\) ?=|\n--- |[a-z]: \(?[0-9]{1,9}, "
)
_ABBREVIATIONS = re.compile(r"(?:\w{2,7}, ){3,}\w{2,7}(?: (?:and|и) \w{2,7})?\.?")  # "HTML, CSS, PHP, SQL"
_WORD = re.compile("[0-9a-zß-öø-ɏа-ӿḀ-ỿ]+")
_NATIONAL = re.compile(f"[ß-öø-ɏḀ-ỿ{NEIGHBOURING_LETTERS}]")
_ANY_LETTER = re.compile(r"[^\W\d]")
_STUTTER = re.compile(r"(\D{1,4}?)\1{4,}")
_KEYBOARD_RUN = re.compile("qwer|asdf|sdfg|dfgh|ghjk|zxcv|xcvb|uiop|йцук|фыва|ывап|олдж|ячсм")


def has_random_letters(text: str) -> bool:
    odds = 0.0
    judged = 0
    for found in _WORD.finditer(text):
        odds += _odds_of_word(found[0])
        judged += found.end() - found.start()
        if odds > _SURELY_WORDS:
            return False
    if odds > (_RANDOM_SHORT_TEXT if len(text) < _SHORT_TEXT else _SURELY_RANDOM) or odds > _RANDOM_LETTER * judged:
        return False
    if 2 * judged < len(_ANY_LETTER.findall(text)):
        return False  # a few abbreviations in another script's text
    if _ADDRESS.search(text) or _ABBREVIATIONS.fullmatch(text):
        return False
    return len(_NOTATION.findall(text)) * 100 < len(text)


@lru_cache(maxsize=16_384)
def _odds_of_word(word: str) -> float:
    if len(word) > 2 and word in FUNCTION_WORDS:
        return _FUNCTION_WORD
    odds = _odds_of_pairs()
    spelling = sum(odds.get(pair, 0.0) for pair in pairwise(f" {word} "))
    if len(word) == 1:
        return spelling + (_LONE_LETTER if word.isalpha() else 0.0)
    mashed = sum(len(run[0]) for pattern in (_KEYBOARD_RUN, _STUTTER) for run in pattern.finditer(word))
    return spelling + _RARE_CLUSTER * mashed + _NATIONAL_LETTER * len(_NATIONAL.findall(word))


@cache
def _odds_of_pairs() -> dict[tuple[str, str], float]:
    common = set(COMMON_CLUSTERS.split())
    forbidden = re.compile("|".join(FORBIDDEN_PAIRS))
    odds = {}
    for alphabet in (LATIN_LETTERS, CYRILLIC_LETTERS):
        for first, second in product([" ", *alphabet], repeat=2):
            if forbidden.fullmatch(first + second):
                fit = _FORBIDDEN
            elif " " in (first, second):
                fit = 0.0
            elif first + second in common:
                fit = _COMMON_CLUSTER
            else:
                fit = _ALTERNATION if (first in VOWELS) != (second in VOWELS) else _RARE_CLUSTER
            odds[first, second] = fit + (log(alphabet[second] / 1000 * len(alphabet)) if second != " " else 0.0)
    for latin, cyrillic in product(LATIN_LETTERS, CYRILLIC_LETTERS):
        odds[latin, cyrillic] = odds[cyrillic, latin] = _CHANGE_OF_ALPHABET
    for letter, digit in product([*LATIN_LETTERS, *CYRILLIC_LETTERS], "0123456789"):
        odds[letter, digit] = odds[digit, letter] = _LETTER_BESIDE_DIGIT
    return odds
