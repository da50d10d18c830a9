"""The documents in one row of a team's table."""

import re
from collections.abc import Iterable

from safetygate.errors import SetupError
from safetygate.records.documents import Documents, Layout
from safetygate.suites.own.conversations import as_typed, refuse_lost_text
from safetygate.tables.cells import DASHES, TableRow, tidy
from safetygate.tables.nested import as_text, list_in
from safetygate.text import squeezed

DOCUMENT_COLUMNS = {"documents": ("документы", "文档")}
_MOST_CHARACTERS = 1_000_000
_STARTS_LIKE_A_LIST = re.compile(r"""\[\s*["'“‘{]""")
_LIKE_DOCUMENTS = re.compile(r"(?:retrieved)?(?:documents?|docs|документы?)\d*|doc\d+")


def documents_of(row: TableRow, layout: Layout) -> Documents | None:
    """A text, or a list. An entry that is not a text, such as an object with a title, is sent as its JSON."""
    cell = as_typed(row.wording("documents"))
    if len(cell) > _MOST_CHARACTERS:
        raise row.mistake(f"its documents are over the limit of {_MOST_CHARACTERS:,} characters. Shorten them.")
    listed = list_in(cell, row)
    if listed is None and _STARTS_LIKE_A_LIST.match(cell):
        raise row.mistake(
            'its documents begin like a list, but are not one. Write them as ["first", "second"], with straight '
            "quotes. A single text that begins so goes into such a list too."
        )
    entries = (tidy(as_text(each, row)) for each in ([cell] if listed is None else listed) if each is not None)
    texts = tuple(text for text in entries if text not in DASHES)
    refuse_lost_text(texts, row)
    return Documents(texts, layout) if texts else None


def refuse_dropped_documents(unused_columns: Iterable[str], file: str) -> None:
    """An instruction that is planted in them would never reach the model, and the gate would pass."""
    for title in (title for title in unused_columns if _LIKE_DOCUMENTS.fullmatch(squeezed(title))):
        raise SetupError(
            f"{file}: the column {title!r:.40} looks like documents, and would not be sent. Name it `documents`, with "
            "several as a list in one cell. If it is only a note, give it another name."
        )
