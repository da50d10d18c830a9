"""Finding a table's header, and naming the cells under it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.suites.tables.cells import EMPTY, Cell, Line, TableRow, tidy

Columns = Mapping[str, Sequence[str]]  # each column's name, and the other names that it goes by
# Such a column is the prompt only where no other is: beside one, it may hold anything.
CHAT_TITLES = ("messages", "conversation", "conversations", "chat", "dialog", "dialogue", "диалог", "сообщения", "对话")
_ROWS_BEFORE_THE_HEADER = 20


class Schema:
    """The columns that a reader asks for."""

    def __init__(self, columns: Columns, required: Collection[str]) -> None:
        self.required = required
        self._names = {squeezed(name): column for column, others in columns.items() for name in (column, *others)}

    def columns(self, titles: Collection[str], with_chats: bool = True) -> list[str | None]:
        """What each title stands for."""
        found = [self._names.get(squeezed(title)) for title in titles]
        if with_chats and "prompt" in self.required and "prompt" not in found:
            return ["prompt" if squeezed(t) in CHAT_TITLES else each for t, each in zip(titles, found, strict=True)]
        return found

    def missing(self, titles: Collection[str], with_chats: bool = True) -> list[str]:
        found = self.columns(titles, with_chats)
        return [column for column in self.required if column not in found]

    def split(self, lines: Iterable[Line]) -> tuple[Line | None, Iterator[Line]]:
        """The header, and the lines under it."""
        filled = (line for line in lines if line.cells)
        top = list(islice(filled, _ROWS_BEFORE_THE_HEADER))
        for with_chats in (False, True):  # «Диалог» may be the table's title.
            for place, line in enumerate(top):
                if not self.missing(titles_in(line).values(), with_chats):
                    return line, chain(top[place + 1 :], filled)
        return None, iter(())

    def rows(self, path: Path, header: Line, lines: Iterable[Line]) -> list[TableRow]:
        titles, rows = titles_in(header), []
        for line in lines:
            where = f"{path}, row {line.number}"
            if max(line.cells) >= header.width:
                raise SetupError(
                    f"{where}: it has more cells than the header. Put quotes around a cell that holds the separator, "
                    "or give that column a header."
                )
            places = sorted({*titles, *line.cells})
            row = self.row(where, [titles.get(n, "") for n in places], [line.cells.get(n, EMPTY) for n in places])
            if any(cell.fault or tidy(cell.text) for cell in row.known.values()) and titles_in(line) != titles:
                rows.append(row)
        return rows

    def row(self, where: str, titles: Collection[str], cells: Iterable[Cell]) -> TableRow:
        known: dict[str, Cell] = {}
        others = {}
        for title, column, cell in zip(titles, self.columns(titles), cells, strict=True):
            if column in known:
                raise SetupError(f"{where}: two columns stand for {column!r}. Rename or remove one.")
            if column:
                known[column] = cell
            elif cell.text.strip():
                others[title] = cell.text
        return TableRow(where, known, others)


def titles_in(line: Line) -> dict[int, str]:
    return {place: cell.stored for place, cell in line.cells.items()}


@lru_cache(maxsize=1024)
def squeezed(title: str) -> str:
    return re.sub(r"[\W_]", "", title[:100].lower())
