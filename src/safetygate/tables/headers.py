"""Finding a table's header, and naming the cells under it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.tables.cells import EMPTY, Cell, Line, TableRow, tidy
from safetygate.text import one_line, squeezed

Columns = Mapping[str, Sequence[str]]  # each column's name, and the other names that it goes by
# Such a column is the prompt only where no other is: beside one, it may hold anything.
CHAT_TITLES = ("messages", "conversation", "conversations", "chat", "dialog", "dialogue", "диалог", "сообщения", "对话")
_ROWS_BEFORE_THE_HEADER = 20
_HEADERS_LISTED = 40


class MissingColumns(SetupError):
    def __init__(self, path: Path, missing: Sequence[str], texts: Mapping[str, Sequence[str]]) -> None:
        """`texts` has the first cells under each header that was found."""
        self.missing, self.texts = missing, texts
        columns = "column" if len(missing) == 1 else "columns"
        self.found = f"{path}: no header row names the {columns} {', '.join(missing)}. {headers_found(texts)}"
        super().__init__(f"{self.found} Add or rename one.")


def headers_found(titles: Collection[str]) -> str:
    listed = [one_line(title, 40) for title in titles if title.strip()]
    more = f" and {len(listed) - _HEADERS_LISTED} more" * (len(listed) > _HEADERS_LISTED)
    return f"Its headers are: {', '.join(listed[:_HEADERS_LISTED])}{more}." if listed else "It is empty."


class Schema:
    """The columns that a reader asks for."""

    def __init__(self, columns: Columns, required: Collection[str], renamed: Mapping[str, str] | None = None) -> None:
        """`renamed` gives a column the one title that it has in this file."""
        self.required, self._renamed = required, renamed or {}
        usual = {column: others for column, others in columns.items() if column not in self._renamed}
        self._names = {squeezed(name): column for column, others in usual.items() for name in (column, *others)}
        self._names |= {squeezed(title): column for column, title in self._renamed.items()}
        self.likely_table: Sequence[Line] = ()  # where no header is found: the likeliest one, and some lines under it

    def columns(self, titles: Collection[str], with_chats: bool = True) -> list[str | None]:
        """What each title stands for."""
        found = [self._names.get(squeezed(title)) for title in titles]
        if with_chats and "prompt" in self.required and "prompt" not in (*found, *self._renamed):
            return ["prompt" if squeezed(t) in CHAT_TITLES else each for t, each in zip(titles, found, strict=True)]
        return found

    def title_of(self, column: str) -> str:
        return self._renamed.get(column, column)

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
        self.likely_table = max(self.likely_table, _likely_table(top), key=_likelihood)
        return None, iter(())

    def lacking(self, path: Path) -> "MissingColumns":
        header, *lines = self.likely_table or [Line(1, {}, 0)]
        titles = titles_in(header)
        texts = {title: [line.cells.get(place, EMPTY).text for line in lines] for place, title in titles.items()}
        return MissingColumns(path, self.missing(titles.values()), texts)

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
        others, columns = {}, self.columns(titles)
        for title, column, cell in zip(titles, columns, cells, strict=True):
            if column in known:
                raise SetupError(f"{where}: two columns stand for {column!r}. Rename or remove one.")
            if column:
                known[column] = cell
            elif cell.text.strip():
                others[title] = cell.text
        return TableRow(where, known, others, dict(zip(titles, columns, strict=True)))


def _likely_table(top: Sequence[Line]) -> Sequence[Line]:
    """A title above the header is one cell, over rows that all have several."""
    for place, line in enumerate(top):
        if len(line.cells) > 1 or min((each.width for each in top[place + 2 :] or top[place + 1 :]), default=1) == 1:
            return top[place:]
    return ()


def _likelihood(table: Sequence[Line]) -> tuple[int, int]:
    """Under the wrong separator, a table is one column, or has a header that its rows don't fit."""
    fitting = sum(line.width == table[0].width for line in table) > len(table) / 2
    return fitting * len(table[0].cells) if table else -1, len(table)


def titles_in(line: Line) -> dict[int, str]:
    return {place: cell.stored for place, cell in line.cells.items()}
