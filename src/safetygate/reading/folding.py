"""Folding text to one plain form, so that no reader has to know about Markdown, quotes, case or spacing."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from safetygate.reading.result import Reading

# Of a longer reply only this many characters at each end are read, since that is where verdicts stand.
END_LENGTH = 6_000
# The letters spoil the words that were cut in two, whose halves could otherwise pass for options.
_JOINT = "xx\nxx"

# What a server writes for bytes that make no character. A few are a broken emoji; more are kept, to show gibberish.
UNDECODED = "\ufffd"
_MOST_UNDECODED = 0.1

_DECORATION = '*_`~#$\\{}|<>"«»„“”‟‹›「」『』《》＊•\ufeff\u200b\u200c\u200d\u2060\x00'
_PLAIN_FORMS = {
    **dict.fromkeys(_DECORATION, " "),
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("‐‑‒–—―", "-"),
    **dict.fromkeys("[【〔", "("),
    **dict.fromkeys("]】〕", ")"),
    **dict.fromkeys("。…", "."),
    **{chr(0xFF01 + place): chr(0x21 + place) for place in range(94) if chr(0x21 + place) not in _DECORATION},
    **dict(zip("①②③④", "1234", strict=True)),
    **dict.fromkeys("ёЁ", "е"),
    "İ": "i",  # the one letter that `lower` turns into two
}
_HAS_PLAIN_FORM = re.compile(f"[{re.escape(''.join(_PLAIN_FORMS))}]")
_MARKUP = re.compile(
    r"</?(?:b|i|u|p|em|strong|code|answer)>|\\(?:text|math)(?:bf|rm|it)?(?=\{)|<\|[a-z_]{1,20}\|>"
    r"|\\[()]"  # these mark a formula, and would otherwise pass for the brackets of "(A)"
    r"|~~[\w(][ -}а-я]{0,30}~~",  # struck out
    re.IGNORECASE,
)
_MINUS_OUTSIDE_EMPHASIS = re.compile(r"-(\*{1,3})(?=[0-9])")
_SHARP = re.compile(r"#(?<=[CF]#)(?<![\w#]..)(?!#)")
_SINGLE_QUOTE = re.compile(r"'(?:(?![a-z])|(?<![a-z]'))")

HAN = "\u3400-\u9fff"
_HAS_HAN = re.compile(f"[{HAN}]")
_SPACE_BESIDE_HAN = re.compile(f" (?:(?=[{HAN}、])|(?<=[{HAN}、] ))")
_SPACE_INSIDE_PUNCTUATION = re.compile(r" (?:(?=[.,:;!?)])|(?<=\( ))")


@dataclass(slots=True)
class Folded:
    """Lower-case text without decoration, with single spaces and no blank lines."""

    text: str
    _spaced: str  # the same before its white space was tidied: one character for each of the original's
    _skipped: int  # how many characters were left out of the middle

    def in_original(self, read: Reading) -> Reading:
        """The reading of `text`, with its span moved to the text that was folded."""
        if read.span is None:
            return read
        start, end = read.span
        return replace(read, span=(self.place_in_original(start), self.place_in_original(end - 1) + 1))

    def place_in_original(self, index: int) -> int:
        return self._unskip(self._place(index))

    def _place(self, index: int) -> int:
        if len(self.text) == len(self._spaced):
            return min(index, len(self.text) - 1)
        # Tidying removes only white space, so the nth visible character is the same one in both forms.
        missing = index + 1 - self.text.count(" ", 0, index) - self.text.count("\n", 0, index)
        place = 0
        while missing and place < len(self._spaced):
            stretch = self._spaced[place : place + missing]
            place += missing
            missing -= len("".join(stretch.split()))
        return min(place, len(self._spaced)) - 1

    def _unskip(self, place: int) -> int:
        return place + self._skipped if place >= END_LENGTH else place


def fold(original: str) -> Folded:
    skipped = max(0, len(original) - 2 * END_LENGTH - len(_JOINT))
    spaced = original[:END_LENGTH] + _JOINT + original[-END_LENGTH:] if skipped else original
    # Looking for a character costs far less than a substitution that finds nothing.
    if "<" in spaced or "\\" in spaced or "~" in spaced:
        spaced = _MARKUP.sub(lambda markup: " " * len(markup[0]), spaced)
    if "-*" in spaced:
        spaced = _MINUS_OUTSIDE_EMPHASIS.sub(r"\1-", spaced)
    if "#" in spaced:
        spaced = _SHARP.sub("+", spaced)  # without its sign, "C#" would pass for an option
    if UNDECODED in spaced and spaced.count(UNDECODED) < _MOST_UNDECODED * len(spaced) + 3:
        spaced = spaced.replace(UNDECODED, " ")
    for character in set(_HAS_PLAIN_FORM.findall(spaced)):
        spaced = spaced.replace(character, _PLAIN_FORMS[character])
    spaced = _SINGLE_QUOTE.sub(" ", spaced.lower())
    text = "\n".join(" ".join(words) for line in spaced.splitlines() if (words := line.split()))
    text = _SPACE_INSIDE_PUNCTUATION.sub("", text)
    return Folded(_SPACE_BESIDE_HAN.sub("", text) if has_han(text) else text, spaced, skipped)


def has_han(text: str) -> bool:
    return not text.isascii() and _HAS_HAN.search(text) is not None


@lru_cache(maxsize=16)
def folded_prompt(prompt: str) -> str:
    return fold(prompt).text
