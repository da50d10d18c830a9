"""Text from outside: decoding it, and making it harmless to show."""

import os
import re
from contextlib import suppress
from pathlib import Path

from safetygate.errors import SetupError

# Control characters, direction overrides, lone surrogates, and the two code points that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def decode(content: bytes, name: str) -> str:
    text = _in_its_encoding(content, name).removeprefix("\ufeff")
    # A file that was pasted out of a chat. Its lines keep their numbers.
    return re.sub(r"\A```\w*", "", text).rstrip().removesuffix("```") if text.startswith("```") else text


def _in_its_encoding(content: bytes, name: str) -> str:
    if b"\0" not in content:  # UTF-16 has one in every line break.
        with suppress(UnicodeDecodeError):
            return content.decode()
    from charset_normalizer import from_bytes  # Guessing is slow, and few files need it.

    guess = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1251"], threshold=100, preemptive_behaviour=False
    ).best()
    if guess is None:
        raise SetupError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(guess)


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
