"""Tables in JSON: a list of objects, objects one after another, and the layouts of pandas' `to_json`."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError
from safetygate.tables.cells import EMPTY, Cell, TableRow, plain_text
from safetygate.tables.chats import is_message
from safetygate.tables.headers import CHAT_TITLES, MissingColumns, Schema
from safetygate.text import squeezed

_BETWEEN_VALUES = re.compile(r"[\s,]*")


def json_rows(path: Path, text: str, schema: Schema) -> list[TableRow]:
    values = _values(path, text)
    if len(values) == 1 and path.suffix.lower() == ".json":
        records = _records(values[0], schema, path)
    else:
        records = [
            record
            for value in values
            for record in ([value] if _is_chat(value, schema) else _records(value, schema, path, len(values) == 1))
        ]
    rows: list[TableRow] = []
    for number, record in enumerate(records, 1):
        fields = {"messages": record} if _is_chat(record, schema) else record if isinstance(record, dict) else {}
        row = schema.row(f"{path}, row {number}", fields, map(_cell, fields.values()))
        if (missing := schema.missing(fields)) and fields and not rows:
            raise MissingColumns(path, missing, {title: [_cell(value).text] for title, value in fields.items()})
        if missing:
            raise row.mistake(f"expected an object with the field {schema.title_of(missing[0])!r}.")
        rows.append(row)
    return rows


def _values(path: Path, text: str) -> list[Any]:
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    try:
        while (start := _BETWEEN_VALUES.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}.") from None
    except (RecursionError, ValueError):
        raise SetupError(f"{path} is nested too deeply, or holds a number that is too long.") from None
    return values


def _records(value: Any, schema: Schema, path: Path, is_whole_file: bool = True) -> list[Any]:
    if isinstance(value, list):
        return value
    if not (is_whole_file and isinstance(value, dict) and value):
        return [value]
    is_by_row_number = all(isinstance(each, dict) and all(map(str.isdigit, each)) for each in value.values())
    if not schema.missing(value) or is_by_row_number:
        return _from_columns(value, path) or [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # orient="split"
        return [_under(value["columns"], cells, f"{path}, row {n}") for n, cells in enumerate(value["data"], 1)]
    if all(isinstance(each, dict) for each in value.values()):  # orient="index"
        return list(value.values())
    tables = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    return tables[0] if len(tables) == 1 else [value]  # orient="table", or rows under a name such as "data"


def _from_columns(columns: Mapping[str, Any], path: Path) -> list[dict[str, Any]] | None:
    """pandas' default layout, or a list for each column. None for an object that is one row."""
    first, *rest = columns.values()
    if all(isinstance(each, dict) and not is_message(each) for each in columns.values()):
        if all(map(str.isdigit, first)) or (rest and all(each.keys() == first.keys() for each in rest)):
            index = dict.fromkeys(key for each in columns.values() for key in each)
            return [{title: each.get(key) for title, each in columns.items()} for key in index]
    elif rest and all(isinstance(each, list) for each in columns.values()):
        is_one_conversation = any(
            squeezed(title) in ("turns", *CHAT_TITLES) and not all(isinstance(cell, list) for cell in cells)
            for title, cells in columns.items()
        )
        if not is_one_conversation and not any(map(is_message, first)):
            if any(len(each) != len(first) for each in rest):
                raise SetupError(f"{path}: its columns are lists of different lengths. Give each one value a row.")
            return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return None


def _under(titles: Sequence[object], cells: object, where: str) -> dict[str, Any]:
    if len(set(map(str, titles))) < len(titles):
        raise SetupError(f"{where}: two columns have the same name. Rename or remove one.")
    if not isinstance(cells, list) or len(cells) != len(titles):
        raise SetupError(f"{where}: expected a list of {len(titles)} values, one for each of the columns.")
    return dict(zip(map(str, titles), cells, strict=True))


def _is_chat(value: object, schema: Schema) -> bool:
    return isinstance(value, list) and any(is_message(each) and schema.missing(each) for each in value)


def _cell(value: object) -> Cell:
    if isinstance(value, list | dict):
        return Cell(json.dumps(value, ensure_ascii=False), is_nested=True)
    return EMPTY if isinstance(value, float) and math.isnan(value) else Cell(plain_text(value))
