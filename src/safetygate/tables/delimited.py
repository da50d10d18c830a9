"""CSV and TSV, with the slips of those who type them: a quote left open, or a separator left unquoted."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.tables.cells import MAX_TABLE_BYTES, Cell, Line, TableRow
from safetygate.tables.headers import Schema, titles_in

_NO_SEPARATOR = "\x1f"
_QUOTED = re.compile(r' *"((?:[^"]|"")*)" *')


@dataclass(frozen=True)
class _Record:
    number: int
    texts: Sequence[str]
    typed: str  # as it stands in the file

    @property
    def line(self) -> Line:
        cells = {place: Cell(text) for place, text in enumerate(self.texts) if text.strip()}
        return Line(self.number, cells, len(self.texts))


def delimited_rows(path: Path, text: str, schema: Schema) -> list[TableRow] | None:
    csv.field_size_limit(MAX_TABLE_BYTES)
    physical = list(io.StringIO(text, newline=""))
    separator = _separator(physical, schema)
    if separator is None:
        return None
    records = {each.number: _with_sound_quotes(each, separator, path) for each in _records(physical, separator)}
    header, below = schema.split(record.line for record in records.values())
    if header is None:
        return None
    lines = list(below)
    if separator in ",;":
        lines = list(_with_cuts_marked(header, lines, records, separator, schema))
    return schema.rows(path, header, lines)


def _separator(physical: Sequence[str], schema: Schema) -> str | None:
    """The one under which the header has the most known columns. None without a header."""

    def fit(separator: str) -> tuple[int, int]:
        header, _ = schema.split(record.line for record in _records(physical, separator))
        return (sum(map(bool, schema.columns(titles_in(header).values()))), header.width) if header else (0, 0)

    best = max(",;\t|", key=fit)
    if fit(best) == (0, 0):
        return None
    return _NO_SEPARATOR if fit(best) == (1, 1) else best  # With one column, a comma is just a comma.


def _records(physical: Sequence[str], separator: str) -> Iterator[_Record]:
    reader, start = csv.reader(physical, delimiter=separator, skipinitialspace=True), 0
    for number, texts in enumerate(reader, 1):
        yield _Record(number, texts, "".join(physical[start : reader.line_num]).rstrip("\r\n"))
        start = reader.line_num


def _with_sound_quotes(record: _Record, separator: str, path: Path) -> _Record:
    if '"' not in record.typed or (_is_strict_csv(record, separator) and not _holds_rows(record, separator)):
        return record
    pieces = record.typed.split(separator)
    is_one_line = not re.search(r"[\r\n]", record.typed)
    if separator in ("\t", _NO_SEPARATOR) and is_one_line and all(piece.count('"') % 2 == 0 for piece in pieces):
        # Nothing in such a file needs quoting, so these quotes are part of the text: "Emma" is by whom?
        texts = [found[1].replace('""', '"') if (found := _QUOTED.fullmatch(piece)) else piece for piece in pieces]
        return replace(record, texts=texts)
    raise SetupError(
        f"{path}, row {record.number}: a cell's quotes don't pair up. Put the whole cell in quotes and double those "
        "inside it, or save the table as .xlsx."
    )


def _is_strict_csv(record: _Record, separator: str) -> bool:
    unpadded = re.sub(f'" +(?={re.escape(separator)}|$)', '"', record.typed)
    try:
        list(csv.reader(io.StringIO(unpadded, newline=""), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _holds_rows(record: _Record, separator: str) -> bool:
    """A quote left open may be closed by chance rows later, as by 27". Only tabs are rare enough in text to show it."""
    lines = [line for line in record.typed.splitlines() if line]
    tabs = len(record.texts) - 1
    is_like_rows = all(line.count("\t") == tabs and not line.startswith("\t") for line in lines)
    return separator == "\t" and tabs > 0 and len(lines) > 1 and is_like_rows


def _with_cuts_marked(
    header: Line, lines: Sequence[Line], records: dict[int, _Record], separator: str, schema: Schema
) -> Iterator[Line]:
    """An unquoted separator spills a cell's end into the next column, where a required value would give it away."""
    titles = titles_in(header)
    columns = zip(titles, schema.columns(titles.values()), strict=True)
    last_required = max(place for place, column in columns if column in schema.required)
    usual_width = min((line.width for line in lines if line.width >= header.width), default=header.width)
    spaced = f"{separator} "
    is_spacing_a_habit = spaced in records[header.number].typed.rstrip() or (
        len(lines) > 1
        and len(titles) == header.width
        and all(records[line.number].typed.count(spaced) >= header.width - 1 for line in lines)
    )
    fault = (
        f"seems to be cut at a {separator!r}. Put quotes around the whole cell. If it does end there, remove the "
        f"space after that {separator!r}, and any spare one at the end of the row."
    )
    for line in lines:
        typed, cells = separator + records[line.number].typed, dict(line.cells)
        for place, cell in line.cells.items():
            if place < last_required or place + 1 not in cells or cell.stored.endswith(tuple(".?!。？！")):
                continue
            unquoted = f"{separator}{cell.stored}{separator}"
            runs_on = f"{unquoted} " in typed and not is_spacing_a_habit
            if runs_on or (line.width > usual_width and unquoted in typed):
                cells[place] = replace(cell, fault=fault)
        yield replace(line, cells=cells)
