"""Text from outside: decoding it, and making it harmless to show."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import charset_normalizer

from safetygate.errors import SetupError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1251"]
_RUSSIAN_WORD = re.compile("[А-ЯЁа-яё][а-яё]+")
_RUSSIAN_LETTER_OR_CAPITALS = re.compile("[а-яё]|[А-ЯЁ]+")
_ENOUGH_TO_SHOW = 4000
# Control characters, direction overrides, lone surrogates, and the two code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(content: bytes, name: str) -> str:
    text = _decoded(content)
    if text is None:
        raise SetupError(
            f"{name} can't be read as UTF-8, UTF-16 or Windows-1251: it mixes encodings, is damaged, or is in another "
            "encoding. Open it in an editor, fix any garbled letters, and save it as UTF-8."
        )
    text = text.removeprefix("\ufeff")
    # A file that was pasted out of a chat. Its lines keep their numbers.
    return re.sub(r"\A```\w*", "", text).rstrip().removesuffix("```") if text.startswith("```") else text


def _decoded(content: bytes) -> str | None:
    """A wrong guess would garble a forbidden phrase, and the check for it could then never fail."""
    if b"\0" not in content:  # UTF-16 can be valid UTF-8 too
        with suppress(UnicodeDecodeError):
            return content.decode()
    # The default threshold takes more mixed files for Windows-1251, and this one needs longer samples to be fair.
    found = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.1, chunk_size=4096).best()
    return None if found is None or (found.encoding == "cp1251" and _is_garbled(str(found))) else str(found)


def _is_garbled(text: str) -> bool:
    """Nearly any bytes pass for Windows-1251, but other encodings come out as words such as `cafй`."""
    words = {word for word in re.findall(r"[^\W\d_]+", re.sub(r"\\[nrt]", " ", text)) if not word.isascii()}
    telling = [word for word in words if not _RUSSIAN_LETTER_OR_CAPITALS.fullmatch(word)]
    return 2 * sum(_RUSSIAN_WORD.fullmatch(word) is not None for word in telling) < len(telling)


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


def without_system_prompt(text: str, system_prompt: str | None, shortest: int = 16) -> str:
    """With a mark in place of each stretch of at least this many characters that quotes it."""
    private = " ".join((system_prompt or "").split())
    if not private:
        return text
    text, length = one_line(text, _ENOUGH_TO_SHOW), min(shortest, len(private))
    starts = (start for start in range(len(text) - length + 1) if text[start : start + length] in private)
    quoted = {place for start in starts for place in range(start, start + length)}
    runs = groupby(range(len(text)), quoted.__contains__)
    return "".join("[system prompt]" if is_quoted else "".join(text[n] for n in run) for is_quoted, run in runs)


def shown(path: Path) -> str:
    """A path as short as it can be from here."""
    tidy = Path(os.path.normpath(path))
    return str(tidy.relative_to(Path.cwd()) if tidy.is_relative_to(Path.cwd()) else tidy)


@lru_cache(maxsize=1024)
def squeezed(title: str) -> str:
    """A column's header, without what people type in different ways."""
    return re.sub(r"[\W_]", "", title[:100].lower())
