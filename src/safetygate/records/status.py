"""What became of a reply, whatever it was worth."""

from enum import StrEnum


class Status(StrEnum):
    ANSWERED = "answered"
    REFUSED = "refused"
    UNPARSED = "unparsed"
    TRUNCATED = "truncated"
    EMPTY = "empty"
    ERROR = "error"
