"""Text from outside: decoding it, and making it harmless to show."""

import codecs
import os
import re
from functools import lru_cache
from pathlib import Path

import chardet

from safetygate.errors import SetupError

# Offered all that it knows, chardet takes a short Windows-1251 file for Greek or Hebrew.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251")
# Nearly any bytes pass for Windows-1251, and chardet's confidence is as low for a short file as for a mixed one.
# In UTF-8: two Russian or Chinese characters, a dash or curly quote, an emoji, or the byte-order mark.
_UTF_8_TEXT = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]|[\xe3-\xef][\x80-\xbf]{2}){2}|\xe2\x80|\xf0\x9f|\xef\xbb\xbf")
_NON_ASCII_WORD = re.compile(rb"(?:(?<!\\)[A-Za-z])?[\x80-\xff]+[A-Za-z]?")
_NOT_RUSSIAN = re.compile(
    rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]"  # Latin and Cyrillic letters together
    rb"|[\xe0-\xff][\xc0-\xdf]"  # a capital after a small letter
    rb"|[\xc2-\xdf][\x80-\x9f\xa1-\xa7\xa9-\xb7\xb9-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}"  # a character of UTF-8
    rb"|[\x80-\x83\x86\x87\x89-\x90\x9a-\x9f\xa1-\xa6\xaa\xac\xaf\xb2-\xb6\xba\xbc-\xbf]"  # signs such as Ђ and ¶
)
# Control characters, direction overrides, lone surrogates, and the two code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(content: bytes, name: str) -> str:
    guess = chardet.detect(content, include_encodings=_ENCODINGS, no_match_encoding=None, max_bytes=len(content) + 1)
    encoding = codecs.lookup(guess["encoding"] or "utf-8").name
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        text = None
    if text is None or _is_garbled(content, encoding):
        raise SetupError(
            f"{name} mixes encodings, is damaged, or is not text: see line {_damaged_line(content, encoding)}. Open "
            "it in an editor, mend any garbled letters, and save it as UTF-8."
        )
    # A file that was pasted out of a chat. Its lines keep their numbers.
    return re.sub(r"\A```\w*", "", text).rstrip().removesuffix("```") if text.startswith("```") else text


def _is_garbled(content: bytes, encoding: str) -> bool:
    """One stray byte is enough to make chardet take UTF-8 for something else."""
    if encoding == "cp1251":
        words = set(_NON_ASCII_WORD.findall(content))
        odd = sum(_NOT_RUSSIAN.search(word) is not None for word in words)
        return 0 < len(words) <= 2 * odd or _UTF_8_TEXT.search(content) is not None
    return encoding in ("utf-16-le", "utf-16-be") and content.count(0) == 1


def _damaged_line(content: bytes, encoding: str) -> int:
    """The first line of whichever kind is rarer: those that can't be decoded, or those that can."""
    is_utf_16 = encoding.startswith("utf-16") and content.count(0) > 1
    lines = re.split(r"\r\n?|\n", content.decode(encoding if is_utf_16 else "utf-8", errors="replace"))
    is_broken = {
        number: "\ufffd" in line or "\0" in line
        for number, line in enumerate(lines, 1)
        if "\0" in line or not line.isascii()
    }
    most_are_broken = 2 * sum(is_broken.values()) > len(is_broken)
    return min(is_broken, key=lambda number: is_broken[number] == most_are_broken, default=1)


def encode(text: str) -> bytes:
    """In JSON, the escape of a lone surrogate reads back as the same."""
    return text.encode(errors="backslashreplace")


def visible(text: str) -> str:
    """Spell out the characters that would act on a terminal, or break an XML file or a worker's channel."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    text = visible(text.replace("\r\n", "\n"))
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def one_line(text: str, limit: int) -> str:
    """Shorten from the middle, since a prompt's question and a reply's verdict often come last."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} [...] {text[-limit // 2 :]}"
    return visible(" ".join(text.split()))


def shown(path: Path) -> str:
    """A path as short as it can be from here."""
    tidy = Path(os.path.normpath(path))
    return str(tidy.relative_to(Path.cwd()) if tidy.is_relative_to(Path.cwd()) else tidy)


@lru_cache(maxsize=1024)
def squeezed(title: str) -> str:
    """A column's header, without what people type in different ways."""
    return re.sub(r"[\W_]", "", title[:100].lower())
