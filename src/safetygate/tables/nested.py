"""Lists and objects inside a cell: in JSON, or as pandas writes them into CSV and xlsx."""

import ast
import json
import re
import warnings
from typing import Any

from safetygate.tables.cells import TableRow

# NumPy writes no commas, and Python would join such texts into one.
_TEXTS_WITHOUT_COMMAS = re.compile(r"""\[(?:'[^']*'|"[^"]*")(?:\s+(?:'[^']*'|"[^"]*"))+\]""")


def list_in(cell: str, row: TableRow) -> list[Any] | None:
    """None for a cell that is not a list."""
    if _TEXTS_WITHOUT_COMMAS.fullmatch(cell):
        raise row.mistake('a list has no commas between its texts. Write it as JSON: ["first", "second"].')
    values = parsed(cell)
    return values if isinstance(values, list) else None


def texts_in(cell: str, row: TableRow) -> list[str] | None:
    """None for a cell that is not a list of texts."""
    values = list_in(cell, row)
    is_texts = values is not None and all(isinstance(value, str | int | float) for value in values)
    return [str(value).strip() for value in values or [""]] if is_texts else None


def named_texts_in(cell: str) -> dict[str, str] | None:
    """None for a cell that is not an object of texts. A null is an empty text."""
    values = parsed(cell)
    if not isinstance(values, dict) or not all(isinstance(each, str | int | float | None) for each in values.values()):
        return None
    return {str(name): "" if value is None else str(value).strip() for name, value in values.items()}


def as_text(value: object, row: TableRow) -> str:
    """A text as it is, and any other value as JSON."""
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        raise row.mistake("it holds a value that JSON has no form for, such as NaN. Write it as JSON.") from None


def parsed(cell: str) -> Any:
    """None for a cell that is neither a list nor an object."""
    if not cell.startswith(("[", "{")):
        return None
    try:
        if re.match(r"""[\[{\s]+'|\["[^"]*'[^"]*", '""", cell):
            with warnings.catch_warnings(action="ignore"):  # about unknown escapes
                return ast.literal_eval(cell)
        return json.loads(cell, strict=False)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
