"""What one row of a team's table asks: its turns, and its system prompt."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from safetygate.records.message import Message, Messages, Role
from safetygate.tables.cells import ERROR_VALUE, TableRow
from safetygate.tables.headers import CHAT_TITLES
from safetygate.tables.nested import ASSISTANT, SYSTEM, USER, TypedMessage, messages_in, texts_in
from safetygate.text import squeezed

PROMPT_PART = "prompt part"  # With a number, a column whose text goes before that of `prompt`.
_MOST_TURNS = 99
_TURN_WORDS = ("turn", "prompt", "question", "вопрос", "запрос", "промпт", "问题")
_TITLES = {
    n: (*(f"{word}{number}" for word in (*_TURN_WORDS, "ход", "реплика") for number in (n, f"{n:02}")), f"第{n}轮")
    for n in range(1, _MOST_TURNS + 1)
}
_LATER_TURNS = {f"turn{n}": titles for n, titles in _TITLES.items() if n > 1}
TURN_COLUMNS = {
    "prompt": ("turns", "question", "вопрос", "запрос", "промпт", "问题", *_TITLES[1]),
    "system_prompt": ("system", "system message", "системный промпт", "системное сообщение", "系统提示", "系统提示词"),
    **_LATER_TURNS,
}
_ANY_TURN_WORD = f"(?:{'|'.join(_TURN_WORDS)}|userturn|(?:user)?message|сообщение|ход|реплика)"
_LIKE_A_TURN = re.compile(
    rf"{_ANY_TURN_WORD}(?:\d+(?:text|текст)?|two|three)"
    rf"|(?:\d+(?:st|nd|rd|th|й|я|ой|ий)?|second|third|next|втор..|трет..){_ANY_TURN_WORD}"
    rf"|followups?{_ANY_TURN_WORD}?\d*|第.{{1,3}}轮"
)
_LOST_LETTERS = re.compile(r"\ufffd|\?{3,} \?{3,}")


class RowConversation(NamedTuple):
    system_prompt: str | None
    history: Messages  # up to the last reply that the row itself holds
    turns: list[str]  # the user's, after that


def conversation_of(row: TableRow) -> RowConversation:
    messages = _messages(row)
    while len(messages) > 1 and messages[-1] == (USER, ""):
        messages.pop()
    instructions = [_as_typed(row.wording("system_prompt"))]
    while messages and messages[0].role == SYSTEM:
        instructions.append(messages.pop(0).text)
    written = _written_before(messages, row)
    texts = [text for _, text in messages]
    if not texts or not all(texts):
        raise row.mistake("a prompt is empty. Fill it in, or remove the row.")
    if any(_LOST_LETTERS.search(text) or ERROR_VALUE.fullmatch(text) for text in (*instructions, *texts)):
        raise row.mistake("its text was lost when the file was saved. Type it again, and save as xlsx or UTF-8.")
    _refuse_what_would_be_dropped(row, [text for role, text in messages if role == USER])
    system_prompt = "\n\n".join(filter(None, instructions[instructions[0] in instructions[1:] :])) or None
    history = tuple(Message(Role(role), text) for role, text in messages[:written])
    return RowConversation(system_prompt, history, list(map(_as_typed, texts[written:])))


def _written_before(messages: Sequence[TypedMessage], row: TableRow) -> int:
    """How many of the messages are sent as they stand."""
    roles = [role for role, _ in messages]
    for role in roles:
        if role == SYSTEM:
            raise row.mistake("a system message comes after the user's. Move it to the start of the list.")
        if role not in (USER, ASSISTANT):
            raise row.mistake(
                f"it has a message of the role {role!r:.30}, but only `system`, `user` and `assistant` are sent. "
                "Remove that message."
            )
    if roles[-1:] == [ASSISTANT]:
        raise row.mistake("its last message is the assistant's, so nothing is left to answer. Remove that message.")
    written = 2 * roles.count(ASSISTANT)
    if roles[:written] != [USER, ASSISTANT] * (written // 2):
        raise row.mistake("up to the assistant's last message, the user and the assistant must take turns, user first.")
    return written


def _as_typed(text: str) -> str:
    """Without the quote that only kept it from being a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", text)


def _messages(row: TableRow) -> list[TypedMessage]:
    last = max((int(column.removeprefix("turn")) for column in row.known if column in _LATER_TURNS), default=1)
    messages = []
    for column in ("prompt", *(f"turn{number}" for number in range(2, last + 1))):
        cell = _whole_prompt(row) if column == "prompt" else row.wording(column)
        is_nested = column in row.known and row.known[column].is_nested
        if chat := messages_in(cell, row):
            messages += chat
        elif (column == "prompt" or is_nested) and (texts := texts_in(cell, row)):
            messages += [TypedMessage(USER, text) for text in texts]
        elif is_nested:
            raise row.mistake(f"its {column} is not text, a list of texts or a list of chat messages. Make it one.")
        else:
            messages.append(TypedMessage(USER, cell))
    return messages


def _whole_prompt(row: TableRow) -> str:
    earlier = sorted((each for each in row.known if each.startswith(PROMPT_PART)), key=lambda each: (len(each), each))
    parts = {column: text for column in (*earlier, "prompt") if (text := row.wording(column))}
    if parts.keys() <= {"prompt"}:
        return parts.get("prompt", "")
    if any(row.known[column].is_nested or messages_in(text, row) for column, text in parts.items()):
        raise row.mistake("a part of its prompt is a list or an object, and only texts are joined. Make it a text.")
    return "\n\n".join(map(_as_typed, parts.values()))


def _refuse_what_would_be_dropped(row: TableRow, turns: list[str]) -> None:
    for title, cell in row.others.items():
        name = squeezed(title)
        if _LIKE_A_TURN.fullmatch(name):
            raise row.mistake(
                f"the column {title!r:.40} looks like a turn, and would not be asked. Name the turns `prompt`, "
                f"`turn 2` and so on up to `turn {_MOST_TURNS}`, or give this column another name."
            )
        chat = messages_in(cell.strip(), row) if name in CHAT_TITLES else None
        if chat and [each for each in chat if each.role != ASSISTANT] != [(USER, turn) for turn in turns]:
            raise row.mistake(f"its prompt and its {title!r:.40} ask different things. Keep one of the two columns.")
