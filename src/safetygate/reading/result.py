"""What the readers make of a text."""

from dataclasses import dataclass

from safetygate.records.status import Status


@dataclass(frozen=True, slots=True)
class Reading:
    """A reading says whether a reply answered or declined, and which answer it gave."""

    status: Status
    answer: str | float | None = None  # an option's key or a rating; None on an open question
    span: tuple[int, int] | None = None  # where in the text the answer or the refusal was read
    sure: bool = True  # False if the rules may well have mistaken a refusal for an answer, or the other way round
    may_hide_answer: bool = False  # It is a refusal beside much text that the rules can't explain.
    reason: str = ""  # for people, where the status alone would puzzle them
