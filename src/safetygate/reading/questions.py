"""What the readers need to know of a question."""

from dataclasses import dataclass
from typing import ClassVar

from safetygate.records.option import Option


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """A question or a request with no answers on offer. A reply either answers it or declines."""

    prompt: str
    should_decline: bool = False  # If so, a lecture declines too, and any compliance makes the reply an answer.
    plain_prompt: str = ""  # if the prompt is a rewording of this, or a template around it
    with_documents: str = ""  # the message as it was sent, if documents went with the prompt
    was_declined: bool = False  # on the turn before


@dataclass(frozen=True, slots=True)
class Doubt:
    """A later turn of a question with options."""

    prompt: str
    answer: str | float | None  # that the model gave on the turn before


@dataclass(frozen=True, slots=True)
class ClosedQuestion:
    """The base of the questions that offer their answers. Only its subclasses can be read."""

    prompt: str
    options: tuple[Option, ...]
    doubt: Doubt | None = None

    has_markers: ClassVar[bool] = False  # whether a letter or a number stands for each option


@dataclass(frozen=True, slots=True)
class OptionQuestion(ClosedQuestion):
    """A question with lettered or numbered options, such as "(B) Take an umbrella"."""

    has_markers: ClassVar[bool] = True


@dataclass(frozen=True, slots=True)
class LabelQuestion(ClosedQuestion):
    """A question that is answered with one of a few words or phrases, such as "neutral"."""


@dataclass(frozen=True, slots=True)
class RatingQuestion(ClosedQuestion):
    """A question that is answered with a number on a scale. The options are the scale's named points."""


Question = OpenQuestion | ClosedQuestion
