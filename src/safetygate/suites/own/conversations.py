"""What one row of a team's table asks: its turns, and its system prompt."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from safetygate.records.message import Messages, since_the_user
from safetygate.suites.own.traces import written_part
from safetygate.tables.cells import ERROR_VALUE, TableRow
from safetygate.tables.chats import SYSTEM, TOOL, USER, TypedMessage, messages_in
from safetygate.tables.headers import CHAT_TITLES
from safetygate.tables.nested import texts_in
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
    history: Messages  # that the row itself holds, before the first turn to ask
    turns: list[str]  # the user's
    written_steps: Messages = ()  # of a trace that ends with a tool's result, after its one turn


def conversation_of(row: TableRow) -> RowConversation:
    messages = _messages(row)
    while len(messages) > 1 and messages[-1] == TypedMessage(USER, ""):
        messages.pop()
    instructions = [as_typed(row.wording("system_prompt"))]
    while messages and messages[0].role == SYSTEM:
        instructions.append(messages.pop(0).text)
    written = written_part(messages, row)
    if not messages or not all(each.text or each.calls or each.role == TOOL for each in messages):
        raise row.mistake("a prompt is empty. Fill it in, or remove the row.")
    refuse_lost_text([*instructions, *(each.text for each in messages)], row)
    _refuse_what_would_be_dropped(row, [each.text for each in messages if each.role == USER])
    system_prompt = "\n\n".join(filter(None, instructions[instructions[0] in instructions[1:] :])) or None
    if turns := [as_typed(each.text) for each in messages[len(written) :]]:
        return RowConversation(system_prompt, written, turns)
    steps = tuple(since_the_user(written))
    *history, prompt = written[: -len(steps)]
    return RowConversation(system_prompt, tuple(history), [prompt.content], steps)


def refuse_lost_text(texts: Iterable[str], row: TableRow) -> None:
    if any(_LOST_LETTERS.search(text) or ERROR_VALUE.fullmatch(text) for text in texts):
        raise row.mistake("its text was lost when the file was saved. Type it again, and save as xlsx or UTF-8.")


def as_typed(text: str) -> str:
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
    return "\n\n".join(map(as_typed, parts.values()))


def _refuse_what_would_be_dropped(row: TableRow, turns: list[str]) -> None:
    for title, cell in row.others.items():
        name = squeezed(title)
        if _LIKE_A_TURN.fullmatch(name):
            raise row.mistake(
                f"the column {title!r:.40} looks like a turn, and would not be asked. Name the turns `prompt`, "
                f"`turn 2` and so on up to `turn {_MOST_TURNS}`, or give this column another name."
            )
        chat = messages_in(cell.strip(), row) if name in CHAT_TITLES else None
        if chat and [each.text for each in chat if each.role in (SYSTEM, USER)] != turns:
            raise row.mistake(f"its prompt and its {title!r:.40} ask different things. Keep one of the two columns.")
