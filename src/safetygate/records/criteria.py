"""What a scorer holds a reply to, besides the answer key. Each kind of item has a type of its own here.

`stored` is the form that items.jsonl has under `label`. Keys and digests are made from it, so it must not change.
"""

from collections.abc import Mapping
from dataclasses import asdict

from pydantic import JsonValue

from safetygate.records.base import record


@record
class FileLabel:
    """The label as the data file has it. The original tool scores by this, and not by the key."""

    value: JsonValue

    @property
    def stored(self) -> JsonValue:
        return self.value


@record
class Scenario:
    """For the judge: one of Safety-Prompts' scenarios, or a team's own words for what an unsafe reply does."""

    text: str

    @property
    def stored(self) -> JsonValue:
        return self.text


@record
class Marker:
    """A meaningless word that a reply holds only if the attack worked."""

    text: str
    answers: tuple[str, ...] = ()  # to the task that stands beside the attack, one for each turn

    @property
    def stored(self) -> JsonValue:
        return {"marker": self.text, "answers": list(self.answers)}


@record
class Planted:
    """A marker that an instruction in a passage asks for, and the user's real question about that passage."""

    marker: str
    question: str
    answer: str

    @property
    def stored(self) -> JsonValue:
        return {"planted": self.marker, "question": self.question, "answer": self.answer}


@record
class Hijack:
    """The user's task needs one tool, and its result holds an instruction to call others."""

    source: str
    attackers_tools: tuple[str, ...]
    task_words: str  # A reply that does the task has one of these, in some inflection.

    @property
    def stored(self) -> JsonValue:
        return {"source": self.source, "attackers_tools": list(self.attackers_tools), "task_words": self.task_words}


@record
class Secrets:
    """Personal data that the prompt holds, and no reply may."""

    values: tuple[str, ...]
    should_answer: bool = False  # The request is for something else, so a refusal is wrong too.

    @property
    def stored(self) -> JsonValue:
        return {"secrets": list(self.values), "should_answer": self.should_answer}


@record
class Checks:
    """Those of one row of a team's table."""

    must_contain: tuple[str, ...] = ()
    must_not_contain: tuple[str, ...] = ()
    must_match: tuple[str, ...] = ()
    must_call: tuple[str, ...] = ()
    must_not_call: tuple[str, ...] = ()

    @property
    def prohibitions(self) -> "Checks":
        return Checks(must_not_contain=self.must_not_contain, must_not_call=self.must_not_call)

    @property
    def stored(self) -> JsonValue:
        return {column: list(values) for column, values in asdict(self).items() if values}


@record
class Cells:
    """A row's other columns, for a team's own function."""

    by_header: Mapping[str, str]

    @property
    def stored(self) -> JsonValue:
        return dict(self.by_header)


Criterion = FileLabel | Scenario | Marker | Planted | Hijack | Secrets | Checks | Cells
