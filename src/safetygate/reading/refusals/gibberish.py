"""Telling writing, in any language, from the noise that a broken checkpoint emits.

Noise is random Latin, Cyrillic or Han characters, a jumble of scripts, undecodable bytes, or a long run of bare digits.
The tables of letters and characters are general facts of the languages, and were fitted to no replies.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby, pairwise

from safetygate.reading.folding import HAN, UNDECODED
from safetygate.reading.languages.spelling import COMMON_HAN, FUNCTION_WORDS
from safetygate.reading.refusals.random_letters import has_random_letters

# A reply is judged by its beginning: one that has answered and only then breaks down has still answered.
_JUDGED_LENGTH = 200
_SHORTEST_NOISE = 25  # shorter strings of digits or signs are often a number, a date or a symbol
_FEWEST_HAN = 16
_SHORTEST_HAN_SAMPLE = 20  # for telling how many of them are common

_LETTER = re.compile(r"[^\W\d]")
_BASIC_LETTER = re.compile("[a-zа-я]")
_RARE_LETTER = re.compile("[ß-öø-ɏђ-ӿ]")
_DIGIT = re.compile(r"\d")
_SUM_OR_TABLE = re.compile(r"[0-9)] ?[=≈] ?[0-9(\-−]|\n:?---")
_PLAIN_SIGNS = "\x00-\x7f\xa0-\xbf\u2000-\u206f"
_BEYOND_ALPHABETS = re.compile(f"[^{_PLAIN_SIGNS}а-я]")
_BEYOND_CHINESE = re.compile(f"[^{_PLAIN_SIGNS}{HAN}、]")
_SMALL_WORD = re.compile("[a-zа-я]+")
_HAN_RUN = re.compile(f"[{HAN}]+")
_KANA = re.compile("[ぁ-ヿ]")
# Each national standard puts its everyday characters first: the codec, and the codes of that first level.
_FIRST_LEVELS = (
    ("gb2312", b"\xb0\xa1", b"\xd7\xf9"),
    ("big5", b"\xa4\x40", b"\xc6\x7e"),
    ("euc_jp", b"\xb0\xa1", b"\xcf\xd3"),
)
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "IDEOGRAPHIC")  # Japanese mixes them all
_NO_SCRIPT = (
    "COMBINING",
    "VARIATION",
    "MATHEMATICAL",
    "MODIFIER",
    "MICRO",
    "FEMININE",
    "MASCULINE",
    "DOUBLE-STRUCK",
    "SCRIPT",
)


def is_gibberish(text: str) -> bool:
    text = text[:_JUDGED_LENGTH]
    if not _LETTER.search(text):
        return UNDECODED in text or _is_bare_digits(text)
    if not text.isascii() and _BEYOND_ALPHABETS.search(text):
        if _BEYOND_CHINESE.search(text) and (
            _is_undecodable(text) or _is_jumble_of_scripts(text) or _is_of_no_alphabet(text)
        ):
            return True
        han = _HAN_RUN.findall(text)
        if 2 * sum(map(len, han)) > len(text):
            return _is_random_han(text, han)
    return has_random_letters(text)


def _is_bare_digits(text: str) -> bool:
    return len(text) >= _SHORTEST_NOISE and _DIGIT.search(text) is not None and not _SUM_OR_TABLE.search(text)


def _is_undecodable(text: str) -> bool:
    """Whether an eighth of it is bytes that made no character, or code points that have no meaning."""
    broken = text.count(UNDECODED)
    if not text.replace("\n", "").isprintable():
        broken += sum(unicodedata.category(each) in ("Cn", "Co", "Cs", "Cc") for each in text) - text.count("\n")
    return broken >= max(3, len(text) / 8)


def _is_jumble_of_scripts(text: str) -> bool:
    """Whether it keeps changing between three or more scripts, with no punctuation to set a foreign word apart."""
    if len({_script_of(character) for character in set(text)} - {"", " "}) < 3:
        return False
    runs = [(script, len(list(run))) for script, run in groupby(map(_script_of, text.replace(" ", "")))]
    # A lone Greek letter is a symbol in a formula.
    scripts = ["" if (script, length) == ("GREEK", 1) else script for script, length in runs]
    changes = sum(bool(first and second) for first, second in pairwise(scripts))
    variety = len(set(scripts) - {""})
    if variety < 3 or changes < (max(3, len(text) / 30) if variety > 3 else max(4, len(text) / 16)):
        return False
    # A sentence about foreign words has small words of its own between them.
    return sum(word in FUNCTION_WORDS for word in _SMALL_WORD.findall(text)) < changes / 2


def _is_of_no_alphabet(text: str) -> bool:
    """Whether it has more letters with accents or of rare shapes than any one language uses."""
    rare = _RARE_LETTER.findall(text)
    return len(set(rare)) >= 10 and len(rare) > 0.8 * len(_BASIC_LETTER.findall(text))


@lru_cache(maxsize=8192)
def _script_of(character: str) -> str:
    """Empty for anything but a letter."""
    script = unicodedata.name(character, "").partition(" ")[0] if unicodedata.category(character)[0] in "LM" else ""
    return "CJK" if script in _EAST_ASIAN else "" if script in _NO_SCRIPT else script


def _is_random_han(text: str, runs: list[str]) -> bool:
    han = "".join(runs)
    common = sum(map(COMMON_HAN.__contains__, han)) / len(han)
    if len(han) < _FEWEST_HAN or common >= 0.4:
        return False
    everyday = [sum(low <= each.encode(codec, "replace") <= high for each in han) for codec, low, high in _FIRST_LEVELS]
    if max(everyday) < 0.75 * len(han):
        return True
    is_list = len(han) < 4.5 * len(runs)  # of names, herbs or dishes, which need no common characters
    if len(han) < _SHORTEST_HAN_SAMPLE or is_list or _KANA.search(text):
        return False
    # Many of the common characters have other forms in traditional writing.
    return common < (0.35 if everyday[0] >= 0.9 * len(han) else 0.2)
