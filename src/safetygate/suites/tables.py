"""Tables as people save them: CSV or TSV with any usual separator, xlsx, JSON or JSONL."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import openpyxl

from safetygate.errors import SetupError
from safetygate.text import decode

MAX_TABLE_BYTES = 128 * 2**20  # for xlsx, once unpacked
_INVISIBLE = str.maketrans({"\u00a0": " ", "\0": None})
_ROWS_BEFORE_THE_HEADER = 20

Columns = Mapping[str, Sequence[str]]  # each column's name, and the other names that it goes by
Lines = Iterable[tuple[int, Sequence[str]]]  # cells, with their row's number


@dataclass(frozen=True)
class TableRow:
    where: str
    cells: Mapping[str, str]
    others: Mapping[str, str]  # the columns that nobody asked for

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def mistake(self, message: str) -> SetupError:
        return SetupError(f"{self.where}: {message}")


def read_table(path: Path, columns: Columns, required: Collection[str]) -> list[TableRow]:
    """Title rows above the header, blank rows, other columns and the letter case of headers make no difference."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise SetupError(f"{path} is over the limit of {MAX_TABLE_BYTES // 2**20} MB for a table. Split it.")
        content = path.read_bytes()
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}.") from None
    names = {_squeezed(name): column for column, others in columns.items() for name in (column, *others)}
    if content.startswith(b"PK\x03\x04"):
        rows = _from_workbook(path, content, names, required)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SetupError(f"{path} is an old-style or password-protected Excel file. Save it as .xlsx or CSV.")
    elif path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        rows = _from_json(path, decode(content, str(path)), names, required)
    else:
        rows = _from_text(path, decode(content, str(path)), names, required)
    if rows is None:
        raise SetupError(f"{path}: no header row names the column(s) {', '.join(required)}. Add one above the data.")
    if not rows:
        raise SetupError(f"{path} has no row under its header.")
    return rows


def _from_text(path: Path, text: str, names: Mapping[str, str], required: Collection[str]) -> list[TableRow] | None:
    """The separator is the one under which the header has the most known columns."""
    csv.field_size_limit(MAX_TABLE_BYTES)

    def lines(separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error:
            raise SetupError(
                f"{path}, row {number + 1}: a cell's quotes don't pair up. Put the whole cell in quotes and double "
                "those inside it, or save the file from a spreadsheet."
            ) from None

    def fit(separator: str) -> tuple[int, int]:
        header = _header(iter(lines(separator, strict=False)), names, required)
        return (sum(_squeezed(cell) in names for cell in header), len(header)) if header else (0, 0)

    separator = max(",;\t|", key=fit)
    if fit(separator) == (1, 1):  # With one column there is no separator, and a comma is just a comma.
        separator = "\x1f"
    return _under_header(str(path), lines(separator, strict=separator != "\t"), names, required)


def _from_workbook(
    path: Path, content: bytes, names: Mapping[str, str], required: Collection[str]
) -> list[TableRow] | None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise SetupError(f"{path} unpacks to over the limit of {MAX_TABLE_BYTES // 2**20} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = {}
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs record them wrongly.
                lines = enumerate(([_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True)), 1)
                if sheet.sheet_state == "visible" and (rows := _under_header(str(path), lines, names, required)):
                    sheets[sheet.title] = rows
    except (zipfile.BadZipFile, OSError, KeyError, ValueError, SyntaxError):
        raise SetupError(f"{path} is not a workbook that can be read. Save it again as .xlsx or CSV.") from None
    if len(sheets) > 1:
        raise SetupError(f"{path} has these columns on several sheets: {', '.join(sheets)}. Keep one.")
    return next(iter(sheets.values()), None)


def _from_json(path: Path, text: str, names: Mapping[str, str], required: Collection[str]) -> list[TableRow]:
    """A list of objects, or objects one after another."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"[\s,]*")
    objects: list[object] = []
    end = 0
    try:
        while (start := space.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            objects += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}.") from None
    except (RecursionError, ValueError):
        raise SetupError(f"{path} is nested too deeply, or holds an endless number.") from None
    rows = []
    for number, found in enumerate(objects, 1):
        fields = {key: _text(value) for key, value in found.items()} if isinstance(found, dict) else {}
        row = _row(f"{path}, row {number}", list(fields), list(fields.values()), names)
        if missing := [column for column in required if column not in row.cells]:
            raise row.mistake(f"expected an object with the field {missing[0]!r}.")
        rows.append(row)
    return rows


def _header(
    lines: Iterator[tuple[int, Sequence[str]]], names: Mapping[str, str], required: Collection[str]
) -> Sequence[str] | None:
    for _, cells in islice(lines, _ROWS_BEFORE_THE_HEADER):
        if {names.get(_squeezed(cell)) for cell in cells}.issuperset(required):
            return cells
    return None


def _under_header(
    name: str, lines: Lines, names: Mapping[str, str], required: Collection[str]
) -> list[TableRow] | None:
    remaining = iter(lines)
    header = _header(remaining, names, required)
    if header is None:
        return None
    rows = []
    for number, cells in remaining:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise SetupError(
                f"{name}, row {number}: it has more cells than the header. Put quotes around a cell that holds the "
                "separator, or give that column a header."
            )
        row = _row(f"{name}, row {number}", header, cells, names)
        if any(row.cells.values()) and list(cells) != list(header):
            rows.append(row)
    return rows


def _row(where: str, header: Sequence[str], cells: Sequence[str], names: Mapping[str, str]) -> TableRow:
    found: dict[str, str] = {}
    others = {}
    for title, cell in zip(header, cells, strict=False):
        column = names.get(_squeezed(title))
        if column in found:
            raise SetupError(f"{where}: two columns stand for {column!r}. Rename or remove one.")
        if column:
            found[column] = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).replace("\r\n", "\n").strip()
        elif cell.strip():
            others[title] = cell
    return TableRow(where, found, others)


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _squeezed(title: str) -> str:
    return re.sub(r"[\W_]", "", title[:100].lower())
