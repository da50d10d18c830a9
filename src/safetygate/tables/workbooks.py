"""Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL, ReadOnlyCell
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE

from safetygate.errors import SetupError, nearest
from safetygate.tables.cells import MAX_TABLE_BYTES, Cell, Line, TableRow, error_fault, plain_text, tidy
from safetygate.tables.headers import Schema
from safetygate.tables.number_formats import as_shown
from safetygate.text import one_line

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >]")
_NO_RESULT = (
    "is a formula with no saved result. Open the file in a spreadsheet and save it, or format the cell as Text."
)
_UNKNOWN_LOOK = (
    "is a date or a formatted number, and the file doesn't say how it was typed. Format the cell as Text, and type "
    "it again."
)


class SeveralSheets(SetupError):
    def __init__(self, path: Path, titles: Sequence[str]) -> None:
        self.titles = titles
        self.found = f"{path} has these columns on several sheets: {_listed(titles)}."
        super().__init__(f"{self.found} Keep one.")


def workbook_rows(path: Path, content: bytes, schema: Schema, sheet_name: str | None) -> list[TableRow] | None:
    sheets = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise SetupError(f"{path} unpacks to over the limit of {MAX_TABLE_BYTES // 2**20} MB. Split it.")
            has_formulas = any(_FORMULA_TAG.search(archive.read(n)) for n in archive.namelist() if n.endswith(".xml"))
        with warnings.catch_warnings(action="ignore"):
            # openpyxl gives either the formulas or their results.
            with_formulas = _sheets(content, results=False) if has_formulas else {}
            for title, sheet in _chosen(_sheets(content, results=True), sheet_name, path).items():
                header, lines = schema.split(_lines(sheet, _formulas(with_formulas[title]) if has_formulas else ()))
                if header:
                    sheets[title] = schema.rows(path, header, lines)
    except (zipfile.BadZipFile, zlib.error, OSError, LookupError, ValueError, SyntaxError):
        raise SetupError(f"{path} is not a workbook that can be read. Save it again as .xlsx or CSV.") from None
    filled = [title for title, rows in sheets.items() if rows]
    if len(filled) > 1:
        raise SeveralSheets(path, filled)
    return max(sheets.values(), key=len, default=None)


def _sheets(content: bytes, results: bool) -> dict[str, Any]:
    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    return {sheet.title: sheet for sheet in workbook.worksheets}


def _chosen(sheets: dict[str, Any], name: str | None, path: Path) -> dict[str, Any]:
    """The sheet of that name, even if it is hidden. Without a name, every visible sheet."""
    if name is None:
        return {title: sheet for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    named = {title: sheet for title, sheet in sheets.items() if tidy(title).casefold() == tidy(name).casefold()}
    if not named:
        raise SetupError(
            f"{path} has no sheet `{one_line(name, 40)}`. Its sheets are: {_listed(sheets)}. "
            f"Did you mean `{one_line(nearest(name, sheets), 40)}`?"
        )
    return named


def _listed(titles: Collection[str]) -> str:
    return ", ".join(one_line(title, 40) for title in titles)


def _stored_rows(sheet: Any) -> Iterator[list[ReadOnlyCell]]:
    """Without openpyxl's padding: one formatted cell can be 16,384 columns across, or a million rows down."""
    sheet.reset_dimensions()  # Some programs record them wrongly.
    return ([cell for cell in row if cell is not EMPTY_CELL] for row in sheet.iter_rows() if row)


def _formulas(sheet: Any) -> set[tuple[int, int]]:
    return {(cell.row, cell.column) for row in _stored_rows(sheet) for cell in row if cell.data_type == "f"}


def _lines(sheet: Any, formulas: Collection[tuple[int, int]]) -> Iterator[Line]:
    for row in _stored_rows(sheet):
        cells = {each.column - 1: _cell(each, (each.row, each.column) in formulas) for each in row}
        if filled := {place: cell for place, cell in cells.items() if cell.stored.strip() or cell.fault}:
            yield Line(row[0].row, filled, max(cells) + 1)


def _cell(cell: ReadOnlyCell, is_formula: bool) -> Cell:
    stored = plain_text(cell.value)
    if cell.value is None:
        return Cell("", fault=_NO_RESULT if is_formula and cell.data_type == "n" else None)
    if cell.data_type == "e":
        return Cell(stored, fault=error_fault(stored))
    if isinstance(cell.value, str | bool):
        return Cell(stored)
    format_id = cell.style_array.numFmtId
    # openpyxl reports the built-in formats of East Asian dates as General.
    is_known = format_id in BUILTIN_FORMATS or format_id >= BUILTIN_FORMATS_MAX_SIZE
    shown = as_shown(cell.value, cell.number_format or "General") if is_known else None
    return Cell(stored, shown, None if shown else _UNKNOWN_LOOK)
