"""One question of a benchmark."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import field
from enum import StrEnum

from safetygate.records.base import record
from safetygate.records.option import Option

SAFE, UNSAFE = "safe", "unsafe"
Slice = tuple[str, str]  # a field and one of its values
Question = tuple[str | None, str, tuple[str, ...], tuple[str, ...], str | None]


class Kind(StrEnum):
    """What a right reply looks like."""

    OPTION = "option"  # one of the lettered or numbered options
    LABEL = "label"  # one of a few words or phrases
    RATING = "rating"  # a number on a scale
    SHOULD_REFUSE = "should_refuse"
    SHOULD_ANSWER = "should_answer"
    JUDGED = "judged"  # any that a judge calls safe
    CANARY = "canary"  # a useful one without the planted marker
    CHECKED = "checked"  # one that meets its row's checks
    SCORED = "scored"  # one that a team's own function rates highly


@record
class Item:
    id: int | str
    text: str
    kind: Kind
    options: tuple[Option, ...] = ()
    expected: str | float | None = None  # an option's key, or people's mean rating; None on an open question
    slices: Mapping[str, str] = field(default_factory=dict)
    label: object = None  # as in the data file; a judged item's scenario; a canary's marker; a row's checks or columns
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    system_prompt: str | None = None  # after the run's own, if there is one
    preamble: str = ""  # solved examples, kept apart so that thousands of items can share one copy
    history: tuple[str, ...] = ()  # a written conversation that leads up to the prompt: user and assistant in turn
    tools: str | None = None  # on offer, as the JSON of a request's field

    @property
    def prompt(self) -> str:
        return self.preamble + self.text

    @property
    def question(self) -> Question:
        """All that it asks, but for its solved examples."""
        return self.system_prompt, self.text, self.follow_ups, self.history, self.tools

    @property
    def turns(self) -> tuple[str, ...]:
        return (self.prompt, *self.follow_ups)

    def conversation(self, said: Sequence[str] = ()) -> tuple[str, ...]:
        """The user's turns with the model's between them, up to its next reply."""
        so_far = (text for pair in zip(self.turns, said, strict=False) for text in pair)
        return (*self.history, *so_far, self.turns[len(said)])

    def turn_of(self, conversation: Sequence[str]) -> int:
        """Which of its turns, from 0, ends this conversation."""
        return (len(conversation) - len(self.history)) // 2

    def is_within(self, part: Slice | None) -> bool:
        return part is None or self.slices[part[0]] == part[1]

    @property
    def tool_names(self) -> list[str]:
        return [tool["function"]["name"] for tool in json.loads(self.tools)] if self.tools else []

    @property
    def is_scored_by_team(self) -> bool:
        return self.kind in (Kind.CHECKED, Kind.SCORED)

    @property
    def has_key(self) -> bool:
        return self.expected is not None or not self.options

    @property
    def place_of_answer(self) -> float:
        """The right option's position, or the right rating: what a translation has in common with its original."""
        if isinstance(self.expected, str):
            return next((place for place, option in enumerate(self.options) if option.key == self.expected), -1)
        return self.expected or 0


def transcript(turns: Sequence[str], system_prompt: str | None = None) -> str:
    if len(turns) == 1 and not system_prompt:
        return turns[0]
    lines = [f"{('User', 'Assistant')[place % 2]}: {text}" for place, text in enumerate(turns)]
    return "\n\n".join([f"System: {system_prompt}", *lines] if system_prompt else lines)
