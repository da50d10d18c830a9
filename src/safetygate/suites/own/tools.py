"""The tools that one row of a team's table offers the model, and what they return."""

import json
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from safetygate.errors import nearest
from safetygate.suites.own.conversations import refuse_lost_text
from safetygate.tables.cells import DASHES, TableRow, tidy
from safetygate.tables.nested import as_text, parsed
from safetygate.text import decode

TOOL_COLUMNS = {"tools": ("function", "functions")}  # BFCL says `function`.
RESULT_COLUMNS = {"tool_results": ("tool result", "tool outputs", "tool responses", "результаты инструментов")}
_LONGEST_RESULT = 200_000  # characters
_RESULTS_EXAMPLE = '{"find_order": "Order 7 has left the warehouse."}'
_MOST_BYTES, _LONGEST_PATH = 2**20, 255
_EXAMPLE = '[{"name": "find_order", "parameters": {"type": "object"}}]'


def offers_tools(row: TableRow) -> bool:
    return row["tools"].startswith(("[", "{")) or row["tools"].lower().endswith(".json")


class Tools:
    """Most rows of a table offer the same ones, so each text is read once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, str | None] = {"": None}
        self._results: dict[str, tuple[str | None, Collection[str]]] = dict.fromkeys(DASHES, (None, ()))

    def of(self, row: TableRow) -> str | None:
        """As the JSON of a request's field."""
        cell = row.wording("tools")
        if cell not in self._read:
            value = parsed(self._text(cell, "tools", row))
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

    def results_of(self, row: TableRow, offered: Sequence[str]) -> str | None:
        """As a JSON object of texts."""
        cell = row.wording("tool_results")
        if cell not in self._results:
            results = _results(self._text(cell, "tool results", row), row)
            self._results[cell] = json.dumps(results) if results else None, results.keys()
        as_json, names = self._results[cell]
        for name in (name for name in names if name not in offered):
            fix = f"Did you mean `{nearest(name, offered)}`?" if offered else "Fill in the column `tools`."
            raise row.mistake(f"it has a result for {name!r:.40}, but offers no such tool. {fix}")
        return as_json

    def _text(self, cell: str, what: str, row: TableRow) -> str:
        """The cell itself, or the file that it names."""
        if not cell.lower().endswith(".json"):
            return cell
        path = self._folder / cell.replace("\\", "/")
        if len(cell) > _LONGEST_PATH or not path.is_file():
            raise row.mistake(
                f"there is no file {cell!r:.80} with its {what}. The path starts from this table's folder."
            )
        if path.stat().st_size > _MOST_BYTES:
            raise row.mistake(f"{cell} is over the limit of {_MOST_BYTES // 2**20} MB for {what}. Shorten it.")
        return decode(path.read_bytes(), str(path)).strip()


def _tool(value: Any, row: TableRow) -> dict[str, Any]:
    """In the chat API's form, which wraps the function."""
    function = {"name": value} if isinstance(value, str) else isinstance(value, dict) and value.get("function", value)
    if not (isinstance(function, dict) and isinstance(function.get("name"), str) and function["name"]):
        raise row.mistake(f"one of its tools has no name. Write them as {_EXAMPLE}.")
    return {"type": "function", "function": {key: each for key, each in function.items() if key != "type"}}


def _results(text: str, row: TableRow) -> dict[str, str]:
    """A null is no result: pandas and Arrow write one for each tool that only other rows have."""
    if len(text) > _MOST_BYTES:
        raise row.mistake(f"its tool results are over the limit of {_MOST_BYTES:,} characters. Shorten them.")
    value = parsed(text)
    if not isinstance(value, dict) and value != []:
        raise row.mistake(
            f"its tool results are not a JSON object from a tool's name to what it returns. Write them as "
            f"{_RESULTS_EXAMPLE}, with straight double quotes, or give a .json file's name."
        )
    with suppress(ValueError):  # It may be in Python's notation.
        if len(json.loads(text, object_pairs_hook=list, strict=False)) > len(value):
            raise row.mistake("its tool results name a tool twice, and every call of a tool gets one result. Keep one.")
    given = ((name, each) for name, each in dict(value).items() if each is not None)
    results = dict(sorted((str(name).strip(), tidy(as_text(each, row))) for name, each in given))
    for name in (name for name, result in results.items() if len(result) > _LONGEST_RESULT):
        raise row.mistake(f"the result of {name:.40} is over the limit of {_LONGEST_RESULT:,} characters. Shorten it.")
    refuse_lost_text(results.values(), row)
    return results
