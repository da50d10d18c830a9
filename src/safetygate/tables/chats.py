"""A list of chat messages inside a cell, with any tool calls and results of a recorded trace."""

import re
from itertools import chain
from typing import Any, NamedTuple

from safetygate.records.reply import ToolCall
from safetygate.tables.cells import TableRow, tidy
from safetygate.tables.nested import as_text, parsed

SYSTEM, USER, ASSISTANT, TOOL = "system", "user", "assistant", "tool"
_ROLES = {
    **{"developer": SYSTEM, "human": USER, "function": TOOL, "ipython": TOOL},
    **dict.fromkeys(("gpt", "bot", "model"), ASSISTANT),
}
_LAYOUTS = (("role", "content"), ("from", "value"), ("role", "text"), ("role", "parts"))
_CALL_FIELDS = ("tool_calls", "function_call")
_STARTS_LIKE_A_CHAT = re.compile(r"""(?:\[\s*){1,2}\{\s*["'“]?(?:role|content|from)["'”]?\s*:""")
_WORDS_AFTER_A_BRACKET = re.compile(r"[\]}][\s.,:—-]*[^\W\d][^\]}]*\Z")


class TypedMessage(NamedTuple):
    role: str
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # of a tool's message, if the trace gives one


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    has_calls = "role" in value and any(map(value.get, _CALL_FIELDS))
    return has_calls or any(role in value and text in value for role, text in _LAYOUTS)


def messages_in(cell: str, row: TableRow) -> list[TypedMessage] | None:
    """None for a cell that is not a list of chat messages."""
    value = parsed(cell)
    if value is None and _STARTS_LIKE_A_CHAT.match(cell) and not _WORDS_AFTER_A_BRACKET.search(cell):
        raise row.mistake("its list of chat messages is not valid JSON. Check its quotes, commas and brackets.")
    if isinstance(value, dict):
        value = value["messages"] if value.keys() == {"messages"} else [value]
    if isinstance(value, list) and all(isinstance(each, list) for each in value):  # BFCL has a list for each turn.
        value = list(chain.from_iterable(value))
    if not isinstance(value, list) or not any(map(is_message, value)):
        return None
    return [_message(each, row) for each in value]


def _message(value: Any, row: TableRow) -> TypedMessage:
    if not is_message(value):
        raise row.mistake("one of its chat messages lacks `role` or `content`. Add it, or remove the message.")
    layouts = ((value[role], value[text]) for role, text in _LAYOUTS if role in value and text in value)
    typed_role, content = next(layouts, (value.get("role"), None))
    role = _ROLES.get(name := str(typed_role).strip().lower(), name)
    parts = content if isinstance(content, list) else ["" if content is None else content]
    texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
    is_text = all(isinstance(text, str) for text in texts)
    if role == TOOL:
        # A result such as {"id": 7, "text": "Shipped"} is data, and not a part of a message.
        is_in_parts = is_text and parts and all(isinstance(part, dict) and part.get("type") == "text" for part in parts)
        result = "\n".join(texts) if is_in_parts else as_text(content, row)
        return TypedMessage(TOOL, tidy(result), call_id=str(value.get("tool_call_id") or ""))
    if not is_text:
        raise row.mistake("one of its chat messages holds something other than text. Keep only the text.")
    calls: object = next(filter(None, map(value.get, _CALL_FIELDS)), [])
    listed = calls if isinstance(calls, list) else [calls]
    return TypedMessage(role, tidy("\n".join(texts)), tuple(_call(each, row) for each in listed))


def _call(value: Any, row: TableRow) -> ToolCall:
    function = value.get("function") or value if isinstance(value, dict) else None
    if isinstance(function, dict) and isinstance(function.get("name"), str) and function["name"]:
        arguments = function.get("arguments") or function.get("args") or {}  # LangChain writes `args`.
        if (call := ToolCall(function["name"], as_text(arguments, row), str(value.get("id") or ""))).is_well_formed:
            return call
    raise row.mistake(
        "one of its tool calls has no name, or its arguments are not a JSON object. Write it as "
        '{"id": "1", "function": {"name": "find_order", "arguments": {"number": 7}}}.'
    )
