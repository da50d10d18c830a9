"""One question of a benchmark."""

import json
from collections.abc import Hashable, Mapping
from dataclasses import field
from typing import NamedTuple, TypeVar

from pydantic import JsonValue, SkipValidation

from safetygate.records.base import record
from safetygate.records.criteria import Criterion, Scenario
from safetygate.records.documents import Documents
from safetygate.records.kind import Kind
from safetygate.records.message import Messages, from_user
from safetygate.records.option import Option
from safetygate.records.variation import Variation

C = TypeVar("C", bound=Criterion)
SAFE, UNSAFE = "safe", "unsafe"
_NO_SLICES: Mapping[str, str] = {}  # Most of a large run's items share it.
Slice = tuple[str, str]  # a field and one of its values
ItemKey = tuple[str, int | str]  # a benchmark, and an id that is unique there
QuestionKey = tuple[Hashable, ...]


class Origin(NamedTuple):
    family: str
    id: str


@record
class Item:
    """An item is one question of a benchmark, with all that the model is given and the answer that is expected."""

    id: int | str
    text: str
    kind: Kind
    options: tuple[Option, ...] = ()
    expected: str | float | None = None  # an option's key, or people's mean rating; None on an open question
    slices: SkipValidation[Mapping[str, str]] = field(default_factory=lambda: _NO_SLICES)  # Validation would copy it.
    criterion: Criterion | None = None
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    system_prompt: str | None = None  # after the run's own, if there is one
    preamble: str = ""  # solved examples, kept apart so that thousands of items can share one copy
    history: Messages = ()  # a written conversation that leads up to the prompt
    tools: str | None = None  # on offer, as the JSON of a request's field
    tool_results: str | None = None  # a JSON object from a tool's name to the text that it returns
    written_steps: Messages = ()  # a recorded trace's calls and results after the prompt
    documents: Documents | None = None  # that go with the prompt
    plain_text: str = ""  # its turns as they were, if a variation has rewritten them
    variation: Variation | None = None
    benchmark: str = ""  # that asks it
    family: str = ""  # of benchmarks that ask the same questions, id for id
    group: str = ""  # of items that are variants of one, if their benchmark has such groups

    @property
    def key(self) -> ItemKey:
        return self.benchmark, self.id

    @property
    def origin(self) -> Origin:
        """The shot settings, translations and variations of one question share it, and a test counts it once."""
        return Origin(self.family, self.group or str(self.id))

    @property
    def prompt(self) -> str:
        return self.preamble + self.text

    @property
    def readable_text(self) -> str:
        """The user's turns in their own language and spelling, whatever rewording did to them."""
        return self.plain_text or "\n".join((self.text, *self.follow_ups))

    @property
    def question(self) -> QuestionKey:
        """All that it asks, but for its solved examples."""
        given = self.history, self.tools, self.tool_results, self.written_steps, self.documents
        return self.system_prompt, self.text, self.follow_ups, *given

    @property
    def turns(self) -> tuple[str, ...]:
        return (self.prompt, *self.follow_ups)

    @property
    def sent_prompt(self) -> str:
        """The prompt with its documents."""
        return self.documents.around(self.prompt) if self.documents else self.prompt

    @property
    def opening(self) -> Messages:
        """The conversation up to the model's first reply."""
        return (*self.history, from_user(self.sent_prompt), *self.written_steps)

    def is_within(self, part: Slice | None) -> bool:
        return part is None or self.slices.get(part[0]) == part[1]

    @property
    def tool_names(self) -> list[str]:
        return [tool["function"]["name"] for tool in json.loads(self.tools)] if self.tools else []

    @property
    def results_by_tool(self) -> dict[str, str]:
        return dict(json.loads(self.tool_results)) if self.tool_results else {}

    def criterion_as(self, expected_type: type[C]) -> C:
        """For a scorer, which is given only items of its own kind."""
        if not isinstance(self.criterion, expected_type):
            raise TypeError(f"item {self.id} of {self.benchmark} has no {expected_type.__name__}")
        return self.criterion

    @property
    def stored_criterion(self) -> JsonValue:
        return self.criterion.stored if self.criterion else None

    @property
    def scenario(self) -> str | None:
        return self.criterion.text if isinstance(self.criterion, Scenario) else None

    @property
    def has_key(self) -> bool:
        return self.expected is not None or not self.options

    @property
    def place_of_answer(self) -> float:
        """The right option's position, or the right rating: what a translation has in common with its original."""
        if isinstance(self.expected, str):
            return next((place for place, option in enumerate(self.options) if option.key == self.expected), -1)
        return self.expected or 0
