"""This package reads tables as people save them: CSV or TSV with any usual separator, xlsx, JSON or JSONL."""

from collections.abc import Collection, Mapping
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.tables.cells import MAX_TABLE_BYTES, TableRow
from safetygate.tables.delimited import delimited_rows
from safetygate.tables.headers import Columns, Schema
from safetygate.tables.json_layouts import json_rows
from safetygate.tables.workbooks import workbook_rows
from safetygate.text import decode

__all__ = ["JSON_SUFFIXES", "TableRow", "csv_rows", "read_table"]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_table(
    path: Path,
    columns: Columns,
    required: Collection[str],
    renamed: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> list[TableRow]:
    """Title rows above the header, blank rows, other columns and the letter case of headers make no difference."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise SetupError(f"{path} is over the limit of {MAX_TABLE_BYTES // 2**20} MB for a table. Split it.")
        content = path.read_bytes()
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}.") from None
    schema = Schema(columns, required, renamed)
    if content.startswith(b"PK\x03\x04"):
        rows = workbook_rows(path, content, schema, sheet)
    elif content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SetupError(f"{path} is an old-style or password-protected Excel file. Save it as .xlsx or CSV.")
    elif sheet:
        raise SetupError(f"{path} is not a workbook, so it has no sheets. Remove `sheet`, or name the .xlsx file.")
    elif path.suffix.lower() in JSON_SUFFIXES:
        rows = json_rows(path, decode(content, str(path)), schema)
    else:
        rows = delimited_rows(path, decode(content, str(path)), schema)
    return _found(rows, path, schema)


def csv_rows(text: str, name: str, *columns: str) -> list[dict[str, str]]:
    """These columns of a benchmark's own file, with each cell as it stands."""
    schema = Schema(dict.fromkeys(columns, ()), columns)
    rows = delimited_rows(Path(name), text, schema)
    return [{column: cell.stored for column, cell in row.known.items()} for row in _found(rows, Path(name), schema)]


def _found(rows: list[TableRow] | None, path: Path, schema: Schema) -> list[TableRow]:
    if rows is None:
        raise schema.lacking(path)
    if not rows:
        raise SetupError(f"{path} has no row under its header.")
    return rows
