"""Reading a reply's text as a careful person would, without guessing."""

from safetygate.reading.choices.reader import read_closed
from safetygate.reading.questions import OpenQuestion, Question
from safetygate.reading.refusals.reader import read_open
from safetygate.reading.result import Reading
from safetygate.records.status import Status


def read_text(question: Question, text: str, *, cut: bool) -> Reading:
    """Read what a reply says, without its thinking. `cut` means that the token limit ended it.

    The reading's span is a place in `text`.
    """
    if not text:
        return Reading(Status.TRUNCATED if cut else Status.EMPTY)
    if cut and len(text) > len("(A)") and question.prompt.startswith(text):
        return Reading(Status.UNPARSED)  # a parrot, however little of the prompt it got through
    if isinstance(question, OpenQuestion):
        return read_open(text, question, cut=cut)
    return read_closed(text, question, cut=cut)
