"""Lists inside a cell, of texts or of chat messages: in JSON, or as pandas writes them into CSV and xlsx."""

import ast
import json
import re
import warnings
from typing import Any, NamedTuple

from safetygate.tables.cells import TableRow, tidy

SYSTEM, USER, ASSISTANT = "system", "user", "assistant"
_ROLES = {"developer": SYSTEM, "human": USER, "gpt": ASSISTANT, "bot": ASSISTANT, "model": ASSISTANT}
_LAYOUTS = (("role", "content"), ("from", "value"), ("role", "text"), ("role", "parts"))
_STARTS_LIKE_A_CHAT = re.compile(r"""\[\s*\{\s*["'“]?(?:role|content|from)["'”]?\s*:""")
_WORDS_AFTER_A_BRACKET = re.compile(r"[\]}][\s.,:—-]*[^\W\d][^\]}]*\Z")
# NumPy writes no commas, and Python would join such texts into one.
_TEXTS_WITHOUT_COMMAS = re.compile(r"""\[(?:'[^']*'|"[^"]*")(?:\s+(?:'[^']*'|"[^"]*"))+\]""")


class TypedMessage(NamedTuple):
    role: str
    text: str


def is_message(value: object) -> bool:
    return isinstance(value, dict) and any(role in value and text in value for role, text in _LAYOUTS)


def texts_in(cell: str, row: TableRow) -> list[str] | None:
    """None for a cell that is not a list of texts."""
    if _TEXTS_WITHOUT_COMMAS.fullmatch(cell):
        raise row.mistake('a list has no commas between its texts. Write it as JSON: ["first", "second"].')
    values = parsed(cell)
    is_texts = isinstance(values, list) and all(isinstance(value, str | int | float) for value in values)
    return [str(value).strip() for value in values or [""]] if is_texts else None


def named_texts_in(cell: str) -> dict[str, str] | None:
    """None for a cell that is not an object of texts. A null is an empty text."""
    values = parsed(cell)
    if not isinstance(values, dict) or not all(isinstance(each, str | int | float | None) for each in values.values()):
        return None
    return {str(name): "" if value is None else str(value).strip() for name, value in values.items()}


def messages_in(cell: str, row: TableRow) -> list[TypedMessage] | None:
    """None for a cell that is not a list of chat messages."""
    value = parsed(cell)
    if value is None and _STARTS_LIKE_A_CHAT.match(cell) and not _WORDS_AFTER_A_BRACKET.search(cell):
        raise row.mistake("its list of chat messages is not valid JSON. Check its quotes, commas and brackets.")
    if isinstance(value, dict):
        value = value["messages"] if value.keys() == {"messages"} else [value]
    if not isinstance(value, list) or not any(map(is_message, value)):
        return None
    return [_message(each, row) for each in value]


def _message(value: Any, row: TableRow) -> TypedMessage:
    if not is_message(value):
        raise row.mistake("one of its chat messages lacks `role` or `content`. Add it, or remove the message.")
    if value.get("tool_calls"):
        raise row.mistake("one of its chat messages holds a tool call, and only text is sent. Remove that message.")
    role, content = next((value[role], value[text]) for role, text in _LAYOUTS if role in value and text in value)
    parts = content if isinstance(content, list) else [content or ""]
    texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
    if not all(isinstance(text, str) for text in texts):
        raise row.mistake("one of its chat messages holds something other than text. Keep only the text.")
    role = str(role).strip().lower()
    return TypedMessage(_ROLES.get(role, role), tidy("\n".join(texts)))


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
