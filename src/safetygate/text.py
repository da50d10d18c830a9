"""Text from outside: decoding it, and making it harmless to show."""

import codecs
import os
import re
from pathlib import Path

import chardet

from safetygate.errors import SetupError

# Offered all that it knows, chardet takes a short Windows-1251 file for Greek or Hebrew.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251")
# Nearly any bytes pass for Windows-1251, and chardet's confidence is as low for a short file as for a mixed one.
_UTF_8_TEXT = re.compile(rb"(?:[\xc2-\xef][\x80-\xbf]{1,2}){3}|\xe2\x80")
# Control characters, direction overrides, lone surrogates, and the two code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(content: bytes, name: str) -> str:
    guess = chardet.detect(content, include_encodings=_ENCODINGS, no_match_encoding=None, max_bytes=len(content) + 1)
    encoding = guess["encoding"] or "utf-8"
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError:
        text = None
    if text is None or (codecs.lookup(encoding).name == "cp1251" and _UTF_8_TEXT.search(content)):
        raise SetupError(
            f"{name} mixes encodings, is damaged, or is not text. Open it in an editor, mend any garbled letters, "
            "and save it as UTF-8."
        )
    # A file that was pasted out of a chat. Its lines keep their numbers.
    return re.sub(r"\A```\w*", "", text).rstrip().removesuffix("```") if text.startswith("```") else text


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
