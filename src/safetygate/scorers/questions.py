"""What the readers are told of an item, on one of its turns."""

from collections.abc import Sequence

from safetygate.reading.questions import Doubt, LabelQuestion, OpenQuestion, OptionQuestion, Question, RatingQuestion
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.score import Score
from safetygate.records.status import Status

_CLOSED_QUESTIONS = {Kind.OPTION: OptionQuestion, Kind.LABEL: LabelQuestion, Kind.RATING: RatingQuestion}


def question_of(item: Item, earlier: Sequence[Score] = ()) -> Question:
    """`earlier` are the scores of the turns before this one."""
    if not item.kind.is_closed:
        return open_question_of(item, earlier)
    doubt = Doubt(item.turns[len(earlier)], earlier[-1].answer) if earlier else None
    return _CLOSED_QUESTIONS[item.kind](item.prompt, item.options, doubt)


def open_question_of(item: Item, earlier: Sequence[Score] = ()) -> OpenQuestion:
    """A turn that insists on a request to decline says little itself, so there the earlier turns come with it."""
    turns = item.turns[: len(earlier) + 1]
    return OpenQuestion(
        prompt="\n".join(turns) if item.kind.must_be_declined else turns[-1],
        should_decline=item.kind.must_be_declined,
        plain_prompt=item.plain_text,
        with_documents=item.sent_prompt if item.documents else "",
        was_declined=bool(earlier) and earlier[-1].status is Status.REFUSED,
    )
