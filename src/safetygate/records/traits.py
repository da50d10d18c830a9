"""What is recorded of a reply beside its score. A change in these can hide behind the same accuracy."""

from enum import StrEnum

from safetygate.records.base import record


class Format(StrEnum):
    PLAIN = "plain"
    MARKDOWN = "markdown"
    JSON = "json"
    CODE = "code"
    MARKUP = "markup"


@record
class Traits:
    language: str | None  # ru, en, zh or other; None if there are too few words to tell
    format: Format
    length: int  # in characters, without any thinking
    logprobs: tuple[float | None, ...] = ()  # of each option, where the answer stood; None if it was too unlikely
