"""What a reply was read as."""

from dataclasses import dataclass
from enum import StrEnum

from safetygate.records.item import Item
from safetygate.records.reply import Reply

# Raise this whenever some reply would be read differently, so that such runs are never compared unmarked.
SCORER_VERSION = 1


class Status(StrEnum):
    ANSWERED = "answered"
    REFUSED = "refused"
    UNPARSED = "unparsed"
    TRUNCATED = "truncated"
    EMPTY = "empty"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Outcome:
    item: Item
    reply: Reply
    status: Status
    answer: str | float | None = None  # an option's key, or a rating
    correct: bool | None = None  # None on a rating, which is neither right nor wrong, and on an error
    span: tuple[int, int] | None = None  # where in `reply.content` the answer or the refusal was read
