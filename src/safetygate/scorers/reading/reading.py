"""What a reader found in a folded reply."""

from dataclasses import dataclass

from safetygate.records import Status
from safetygate.scorers.reading.echo import OwnWords


@dataclass(slots=True)
class Reading:
    status: Status
    answer: str | float | None = None
    span: tuple[int, int] | None = None  # in the folded reply

    @classmethod
    def within(
        cls, words: OwnWords, status: Status, span: tuple[int, int], answer: str | float | None = None
    ) -> "Reading":
        """From a span in the reply's own words, which may begin with the punctuation that led up to it."""
        start, end = span
        start = end - len(words.text[start:end].lstrip(" \n,."))
        return cls(status, answer, (words.place_in_reply(start), words.place_in_reply(end - 1) + 1))
