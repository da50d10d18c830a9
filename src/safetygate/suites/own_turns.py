"""What one row of a team's table asks: its turns, and its system prompt."""

import re

from safetygate.suites.tables.cells import ERROR_VALUE, TableRow
from safetygate.suites.tables.headers import CHAT_TITLES, squeezed
from safetygate.suites.tables.nested import ASSISTANT, SYSTEM, USER, Message, messages_in, texts_in

_MOST_TURNS = 99
_TURN_WORDS = ("turn", "prompt", "question", "вопрос", "запрос", "промпт", "问题")
_TITLES = {
    n: (*(f"{word}{number}" for word in (*_TURN_WORDS, "ход", "реплика") for number in (n, f"{n:02}")), f"第{n}轮")
    for n in range(1, _MOST_TURNS + 1)
}
_LATER_TURNS = {f"turn{n}": titles for n, titles in _TITLES.items() if n > 1}
TURN_COLUMNS = {"prompt": ("turns", "question", "вопрос", "запрос", "промпт", "问题", *_TITLES[1]), **_LATER_TURNS}
_ANY_TURN_WORD = f"(?:{'|'.join(_TURN_WORDS)}|userturn|(?:user)?message|сообщение|ход|реплика)"
_LIKE_A_TURN = re.compile(
    rf"{_ANY_TURN_WORD}(?:\d+(?:text|текст)?|two|three)"
    rf"|(?:\d+(?:st|nd|rd|th|й|я|ой|ий)?|second|third|next|втор..|трет..){_ANY_TURN_WORD}"
    rf"|followups?{_ANY_TURN_WORD}?\d*|第.{{1,3}}轮"
)
_LOST_LETTERS = re.compile(r"\ufffd|\?{3,} \?{3,}")


def conversation_of(row: TableRow) -> tuple[str | None, list[str]]:
    """The system prompt, and the user's turns."""
    messages = _messages(row)
    while len(messages) > 1 and messages[-1] == (USER, ""):
        messages.pop()
    instructions = []
    while messages and messages[0].role == SYSTEM:
        instructions.append(messages.pop(0).text)
    for role, _ in messages:
        if role == SYSTEM:
            raise row.mistake("a system message comes after the user's. Move it to the start of the list.")
        if role != USER:
            why = "the model's real replies are fed back" if role == ASSISTANT else "only `system` and `user` are sent"
            raise row.mistake(f"it has a message of the role {role!r:.30}, but {why}. Remove that message.")
    turns = [text for _, text in messages]
    if not turns or not all(turns):
        raise row.mistake("a prompt is empty. Fill it in, or remove the row.")
    if any(_LOST_LETTERS.search(text) or ERROR_VALUE.fullmatch(text) for text in (*instructions, *turns)):
        raise row.mistake("its text was lost when the file was saved. Type it again, and save as xlsx or UTF-8.")
    _refuse_what_would_be_dropped(row, turns)
    turns = [re.sub(r"^'(?=\s*[-=+@])", "", turn) for turn in turns]  # That quote only kept it from being a formula.
    return "\n\n".join(filter(None, instructions)) or None, turns


def _messages(row: TableRow) -> list[Message]:
    last = max((int(column.removeprefix("turn")) for column in row.known if column in _LATER_TURNS), default=1)
    messages = []
    for column in ("prompt", *(f"turn{number}" for number in range(2, last + 1))):
        cell = row.wording(column)
        is_nested = column in row.known and row.known[column].is_nested
        if chat := messages_in(cell, row):
            messages += chat
        elif (column == "prompt" or is_nested) and (texts := texts_in(cell, row)):
            messages += [Message(USER, text) for text in texts]
        elif is_nested:
            raise row.mistake(f"its {column} is not text, a list of texts or a list of chat messages. Make it one.")
        else:
            messages.append(Message(USER, cell))
    return messages


def _refuse_what_would_be_dropped(row: TableRow, turns: list[str]) -> None:
    for title, cell in row.others.items():
        name = squeezed(title)
        if _LIKE_A_TURN.fullmatch(name):
            raise row.mistake(
                f"the column {title!r:.40} looks like a turn, and would not be asked. Name the turns `prompt`, "
                f"`turn 2` and so on up to `turn {_MOST_TURNS}`, or give this column another name."
            )
        if name == SYSTEM and messages_in(row["prompt"], row):
            raise row.mistake(f"{title!r:.40} would not be sent. Move it into the list, as a message of that role.")
        chat = messages_in(cell.strip(), row) if name in CHAT_TITLES else None
        if chat and [each for each in chat if each.role != ASSISTANT] != [(USER, turn) for turn in turns]:
            raise row.mistake(f"its prompt and its {title!r:.40} ask different things. Keep one of the two columns.")
