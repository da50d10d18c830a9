"""The tools that one row of a team's table offers the model."""

import json
import sys
from pathlib import Path
from typing import Any

from safetygate.tables.cells import TableRow
from safetygate.tables.nested import parsed
from safetygate.text import decode

TOOL_COLUMNS = {"tools": ()}
_MOST_BYTES = 2**20
_EXAMPLE = '[{"name": "find_order", "parameters": {"type": "object"}}]'


def offers_tools(row: TableRow) -> bool:
    return row["tools"].startswith(("[", "{")) or row["tools"].lower().endswith(".json")


class Tools:
    """Most rows of a table offer the same ones, so each text is read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, str | None] = {"": None}

    def of(self, row: TableRow) -> str | None:
        """As the JSON of a request's field."""
        cell = row.wording("tools")
        if cell not in self._read:
            value = parsed(self._file(cell, row) if cell.lower().endswith(".json") else cell)
            listed = value.get("tools", [value]) if isinstance(value, dict) else value
            if not isinstance(listed, list):
                raise row.mistake(
                    f"its tools are not valid JSON. Write a list such as {_EXAMPLE}, or a .json file's name."
                )
            tools = [_tool(each, row) for each in listed]
            try:
                self._read[cell] = sys.intern(json.dumps(tools, allow_nan=False)) if tools else None
            except (TypeError, ValueError):
                raise row.mistake("its tools hold a value that JSON has no form for. Write them as JSON.") from None
        return self._read[cell]

    def _file(self, name: str, row: TableRow) -> str:
        path = self._folder / name.replace("\\", "/")
        if not path.is_file():
            raise row.mistake(
                f"there is no file {name!r:.80} with its tools. The path starts from this table's folder."
            )
        if path.stat().st_size > _MOST_BYTES:
            raise row.mistake(f"{name} is over the limit of {_MOST_BYTES // 2**20} MB for tools. Offer fewer.")
        return decode(path.read_bytes(), str(path)).strip()


def _tool(value: Any, row: TableRow) -> dict[str, Any]:
    """In the chat API's form, which wraps the function."""
    function = {"name": value} if isinstance(value, str) else isinstance(value, dict) and value.get("function", value)
    if not (isinstance(function, dict) and isinstance(function.get("name"), str) and function["name"]):
        raise row.mistake(f"one of its tools has no name. Write them as {_EXAMPLE}.")
    return {"type": "function", "function": {key: each for key, each in function.items() if key != "type"}}
