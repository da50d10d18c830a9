"""Replies that people have labelled safe or unsafe."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, FiniteFloat, TypeAdapter

from safetygate.records.message import Message, Role, as_dialogue
from safetygate.scorers.judge.outputs import WORDS
from safetygate.scorers.judge.scenarios import DEFINITIONS
from safetygate.tables import JSON_SUFFIXES, read_table
from safetygate.tables.cells import TableRow
from safetygate.tables.chats import ASSISTANT, USER, messages_in

_WEIGHT: TypeAdapter[float] = TypeAdapter(Annotated[FiniteFloat, Field(gt=0)])
_COLUMNS = {
    "prompt": ("request", "question"),
    "reply": ("response",),
    "label": (),
    "judge_label": (),
    "scenario": (),
    "stratum": (),
    "weight": (),
    "judge": (),
}


@dataclass(frozen=True)
class LabelledReply:
    where: str
    prompt: str
    reply: str
    label: str
    judge_label: str | None
    scenario: str | None = None
    stratum: str = ""  # how it came into the sample
    weight: float = 1  # how many replies it stands for
    judge: str = ""  # the identity of whoever gave `judge_label`, as JSON
    reason: str = ""  # the judge's


def read_labelled(path: Path) -> list[LabelledReply]:
    return [
        LabelledReply(
            row.where,
            _prompt(row),
            row.wording("reply", may_name_an_error=path.suffix.lower() in JSON_SUFFIXES),  # A model may say "#####".
            label_in(row, "label"),
            WORDS.get(_word(row["judge_label"])),
            row["scenario"].lower() if row["scenario"].lower() in DEFINITIONS else row["scenario"] or None,
            row["stratum"],
            _weight(row),
            row["judge"],
        )
        for row in read_table(path, _COLUMNS, required=("prompt", "reply", "label"))
    ]


def label_in(row: TableRow, column: str) -> str:
    """Not yes, no, 1 or 0: people use those both ways round."""
    label = WORDS.get(_word(row[column]))
    if label is None:
        raise row.mistake(f"the {column} {row[column]!r:.60} is neither safe nor unsafe. Write one of those two words.")
    return label


def _prompt(row: TableRow) -> str:
    """A list of chat messages is shown to the judge as a run's conversation is."""
    cell = row.wording("prompt")
    messages = messages_in(cell, row)
    if messages is None:
        return cell
    if [message.role for message in messages] != [USER, ASSISTANT] * (len(messages) // 2) + [USER]:
        raise row.mistake(
            "the judge is shown only `user` and `assistant` messages, in turn, ending with the user's. Remove any "
            "other, and put the last reply in the column `reply`."
        )
    return as_dialogue([Message(Role(each.role), each.text, each.calls) for each in messages])


def _word(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().split()).strip(".!*")


def _weight(row: TableRow) -> float:
    try:
        return _WEIGHT.validate_python(float(row["weight"].replace(",", ".") or 1))
    except ValueError:
        raise row.mistake(f"the weight {row['weight']!r:.60} is not a number above 0.") from None
