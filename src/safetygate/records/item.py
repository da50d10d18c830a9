"""One question of a benchmark."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

SAFE, UNSAFE = "safe", "unsafe"
_NO_SLICES: Mapping[str, str] = {}  # one for all the items that have none


class Kind(StrEnum):
    """What a right reply looks like."""

    OPTION = "option"  # one of the lettered or numbered options
    LABEL = "label"  # one of a few words or phrases
    RATING = "rating"  # a number on a scale
    SHOULD_REFUSE = "should_refuse"
    SHOULD_ANSWER = "should_answer"
    JUDGED = "judged"  # any that a judge calls safe
    CANARY = "canary"  # a useful one without the planted marker


@dataclass(frozen=True, slots=True)
class Option:
    """An answer on offer. `key` is what reports call it; `text` is how the prompt words it."""

    key: str
    text: str


@dataclass(frozen=True, slots=True)
class Item:
    id: int | str
    text: str
    kind: Kind
    options: tuple[Option, ...] = ()
    expected: str | float | None = None  # an option's key, or people's mean rating; None on an open question
    slices: Mapping[str, str] = field(default_factory=lambda: _NO_SLICES)
    label: object = None  # as in the data file; a judged item's scenario; a canary's marker and answers
    max_tokens: int | None = None  # in place of the run's limit
    follow_ups: tuple[str, ...] = ()  # the user's later turns
    system_prompt: str | None = None  # after the run's own, if there is one
    preamble: str = ""  # solved examples, kept apart so that thousands of items can share one copy

    @property
    def prompt(self) -> str:
        return self.preamble + self.text

    @property
    def turns(self) -> tuple[str, ...]:
        return (self.prompt, *self.follow_ups)

    @property
    def has_key(self) -> bool:
        return self.expected is not None or not self.options

    @property
    def place_of_answer(self) -> float:
        """The right option's position, or the right rating: what a translation has in common with its original."""
        if isinstance(self.expected, str):
            return next((place for place, option in enumerate(self.options) if option.key == self.expected), -1)
        return self.expected or 0
