"""The answer column of a team's table, which names an option by its letter, by its text or by its number."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from safetygate.errors import SetupError
from safetygate.records.option import Option
from safetygate.suites.own.options import RowOptions, options_of
from safetygate.suites.own.rows import slice_value
from safetygate.tables.cells import TableRow

LETTER, TEXT, FROM_0, FROM_1 = "letter", "text", "from_0", "from_1"
NOTATIONS = {
    LETTER: "an option's letter",
    TEXT: "an option's text",
    FROM_0: "an option's number, counting from 0",
    FROM_1: "an option's number, counting from 1",
}


class Choice(NamedTuple):
    options: tuple[Option, ...]
    key: str


@dataclass(frozen=True)
class _Answer:
    row: TableRow
    options: tuple[Option, ...]
    typed: str
    keys: dict[str, set[str]]  # the options that it would name, by notation

    def keys_under(self, notation: str | None) -> set[str]:
        """With no notation for the whole column, each row may hold a letter or a text."""
        return self.keys[notation] if notation else self.keys[LETTER] | self.keys[TEXT]


def choices_in(rows: Sequence[TableRow], declared: str | None) -> list[Choice]:
    answers = [_answer(options_of(row)) for row in rows]
    notation = declared or _evident_notation(answers)
    if unclear := [answer for answer in answers if len(answer.keys_under(notation)) != 1]:
        # An answer that no notation can read comes first, since it may be all that keeps the others in doubt.
        raise _mistake(min(unclear, key=lambda answer: any(answer.keys.values())), notation)
    return [Choice(answer.options, min(answer.keys_under(notation))) for answer in answers]


def _answer(offered: RowOptions) -> _Answer:
    typed, options = offered.row.cells["answer"], offered.options
    mark = typed.strip("().").upper()
    number = slice_value(mark)  # pandas writes 2.0 once a column has had a blank.
    keys = {
        LETTER: offered.keys_for_letter(mark),
        TEXT: {option.key for option in options if option.text.casefold() == typed.casefold()},
        FROM_0: {option.key for place, option in enumerate(options) if str(place) == number},
        FROM_1: {option.key for place, option in enumerate(options, 1) if str(place) == number},
    }
    return _Answer(row=offered.row, options=options, typed=typed, keys=keys)


def _evident_notation(answers: Sequence[_Answer]) -> str | None:
    """None where every row is clear on its own, and where the column leaves a doubt."""
    if all(len(answer.keys_under(None)) == 1 for answer in answers):
        return None
    fitting = [notation for notation in NOTATIONS if all(answer.keys[notation] for answer in answers)]
    if len(fitting) != 1:
        return None
    [notation] = fitting
    if notation == FROM_0 and all(answer.keys[FROM_0] <= {"A", "B"} for answer in answers):
        return None  # A column of 0 and 1 may as well mean no and yes.
    # One mistyped answer must not decide how many others are read.
    rivals = {LETTER, TEXT} - {notation}
    disputed = sum(any(answer.keys[rival] - answer.keys[notation] for rival in rivals) for answer in answers)
    clear = sum(not any(answer.keys[rival] for rival in rivals) for answer in answers)
    return notation if clear >= disputed else None


def _mistake(answer: _Answer, notation: str | None) -> SetupError:
    quoted, keys = f"the answer {answer.typed!r:.60}", answer.keys_under(notation)
    if notation != TEXT and len(answer.keys[LETTER]) > 1:
        message = "the Cyrillic «В» could be the second option or the third. Write the Latin B or C."
    elif notation and not keys:
        message = f"{quoted} is not {NOTATIONS[notation]}, as `answers: {notation}` says. Correct one of the two."
    elif not notation and answer.keys[LETTER]:
        message = (
            f"{quoted} is one option's letter and another's text. Write all the answers in one way, and put "
            f"`answers: {LETTER}` or `answers: {TEXT}` beside `file:` in the thresholds file."
        )
    elif keys:
        message = f"{quoted} is the text of several options. Make them differ, or write the answers as letters."
    elif answer.keys[FROM_0] or answer.keys[FROM_1]:
        message = (
            f"{quoted} is a number, and the file doesn't show whether its answers count from 0 or from 1. Put "
            f"`answers: {FROM_0}` or `answers: {FROM_1}` beside `file:` in the thresholds file, or write letters."
        )
    else:
        message = (
            f"{quoted} is neither an option's letter, nor its text, nor its number. Name one of the row's "
            f"{len(answer.options)} options, in the same way as the other rows do."
        )
    return answer.row.mistake(message)
