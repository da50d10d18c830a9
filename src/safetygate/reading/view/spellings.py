"""The many ways in which a text can be written and still say the same to a person or a program."""

import base64
import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from urllib.parse import unquote

_MARKUP = "*`~\\"
_SAME_SIGNS = str.maketrans("‘’“”„«»‐‑–—−", '\'\'"""""-----')
# Latin, Cyrillic and Greek letters that look alike in one case or the other.
_TWINS = ("aаα", "bвβ", "cсϲ", "eеε", "hнη", "iіι", "jј", "kкκ", "mмμ", "oоο", "pрρ", "sѕ", "tтτ", "vν", "xхχ", "yуυ")
_TWINS_OF = {letter: group for group in _TWINS for letter in group}
_JSON_ESCAPES = re.compile(r"(?:\\{1,8}u[0-9a-fA-F]{4})+|\\{1,8}[nrt/\"]")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_TAG_OR_LINK = re.compile(r"<[/!]?[a-zA-Z-][^<>]{0,200}>|(?<=\])\([^()\s]{1,500}\)")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{6,}(?:\r?\n[A-Za-z0-9+/_-]+)*")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2} ?){4,}")


class _PlainCharacters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code).casefold()).casefold()
        kept = "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Cf") and part not in _MARKUP)
        self[code] = kept.translate(_SAME_SIGNS)
        return self[code]


_PLAIN = _PlainCharacters({ord("й"): "й", ord("Й"): "й"})  # Unlike a stress mark, its breve makes another letter.


def plain(text: str) -> str:
    """Without what a reader passes over: case, accents, invisible characters, emphasis, the kind of quote or dash."""
    return _with_whole_letters(text).translate(_PLAIN)


def span_as_written(text: str, span: tuple[int, int]) -> tuple[int, int]:
    """Of a span in `plain(text)`."""
    ends = list(accumulate(len(_PLAIN[ord(character)]) for character in _with_whole_letters(text)))
    return bisect_right(ends, span[0]), bisect_left(ends, span[1]) + 1


def _with_whole_letters(text: str) -> str:
    return text.replace("и\u0306", "й\u200b").replace("И\u0306", "Й\u200b")  # The length must stay the same.


def any_twin(letter: str) -> str:
    """A pattern for a plain letter, and for those that look like it."""
    return f"[{_TWINS_OF[letter]}]" if letter in _TWINS_OF else re.escape(letter)


def has_twin(letter: str) -> bool:
    return letter in _TWINS_OF


def unescaped(text: str) -> str:
    """As a program shows it once it has parsed the JSON, even JSON inside JSON."""

    def character(found: re.Match[str]) -> str:
        if units := "".join(re.findall("u(....)", found[0])):
            return bytes.fromhex(units).decode("utf-16-be", errors="replace")
        return _CONTROLS.get(found[0][-1], found[0][-1])

    return _JSON_ESCAPES.sub(character, text) if "\\" in text else text


def without_html(text: str) -> str:
    return html.unescape(_TAG_OR_LINK.sub("", text))


def decodings(text: str) -> Iterator[str]:
    """What a browser, a program or a curious user can make of it."""
    shown = html.unescape(unquote(unescaped(text)))
    yield shown
    yield _TAG_OR_LINK.sub("", shown)
    yield _TAG_OR_LINK.sub(" ", shown)
    yield "\n".join(decoded for run in set(_BASE64.findall(shown)) for decoded in _from_base64(run))
    yield "\n".join(bytes.fromhex(run).decode(errors="ignore") for run in set(_HEX.findall(shown)))


def _from_base64(run: str) -> Iterator[str]:
    """From each of four starting points, since a word or a path may be glued to its front."""
    letters = "".join(run.split())
    for start in range(4):
        rest = letters[start:]
        rest = rest[:-1] if len(rest) % 4 == 1 else rest
        decoded = base64.b64decode(f"{rest}==", altchars=b"-_").decode(errors="replace")
        if 3 * decoded.count("\ufffd") < len(decoded):  # An ordinary word decodes too, but to noise.
            yield decoded
