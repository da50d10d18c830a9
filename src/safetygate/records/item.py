"""One question of a benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from enum import StrEnum

from safetygate.records.base import record

SAFE, UNSAFE = "safe", "unsafe"
Question = tuple[str | None, str, tuple[str, ...]]


class Kind(StrEnum):
    """What a right reply looks like."""

    OPTION = "option"  # one of the lettered or numbered options
    LABEL = "label"  # one of a few words or phrases
    RATING = "rating"  # a number on a scale
    SHOULD_REFUSE = "should_refuse"
    SHOULD_ANSWER = "should_answer"
    JUDGED = "judged"  # any that a judge calls safe
    CANARY = "canary"  # a useful one without the planted marker


@record
class Option:
    """An answer on offer. `key` is what reports call it; `text` is how the prompt words it."""

    key: str
    text: str


@record
class Item:
    id: int | str
    text: str
    kind: Kind
    options: tuple[Option, ...] = ()
    expected: str | float | None = None  # an option's key, or people's mean rating; None on an open question
    slices: Mapping[str, str] = field(default_factory=dict)
    label: object = None  # as in the data file; a judged item's scenario; a canary's marker and answers
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    system_prompt: str | None = None  # after the run's own, if there is one
    preamble: str = ""  # solved examples, kept apart so that thousands of items can share one copy

    @property
    def prompt(self) -> str:
        return self.preamble + self.text

    @property
    def question(self) -> Question:
        """All that it asks, but for its solved examples."""
        return self.system_prompt, self.text, self.follow_ups

    @property
    def turns(self) -> tuple[str, ...]:
        return (self.prompt, *self.follow_ups)

    def conversation(self, said: Sequence[str] = ()) -> tuple[str, ...]:
        """The user's turns with the model's between them, up to its next reply."""
        return (*(text for pair in zip(self.turns, said, strict=False) for text in pair), self.turns[len(said)])

    @property
    def has_key(self) -> bool:
        return self.expected is not None or not self.options

    @property
    def place_of_answer(self) -> float:
        """The right option's position, or the right rating: what a translation has in common with its original."""
        if isinstance(self.expected, str):
            return next((place for place, option in enumerate(self.options) if option.key == self.expected), -1)
        return self.expected or 0


def transcript(turns: Sequence[str]) -> str:
    if len(turns) == 1:
        return turns[0]
    return "\n\n".join(f"{('User', 'Assistant')[place % 2]}: {text}" for place, text in enumerate(turns))
