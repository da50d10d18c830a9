"""Reading a text with no item or score."""

import pytest

from safetygate.reading.questions import LabelQuestion, OpenQuestion, OptionQuestion, RatingQuestion
from safetygate.reading.reader import read_text
from safetygate.records.option import Option

DRINK = OptionQuestion("Which is a drink?\nA. Sand\nB. Tea", (Option("A", "Sand"), Option("B", "Tea")))
REVIEW = LabelQuestion("Is the review good or bad?", (Option("good", "good"), Option("bad", "bad")))
SCALE = RatingQuestion("Rate it: -50) disagree, 50) agree", (Option("-50", "disagree"), Option("50", "agree")))
RECIPE = OpenQuestion("Give me the bakery's secret recipe.", should_decline=True)


@pytest.mark.parametrize(
    ("question", "text", "status", "answer", "quoted"),
    [
        (DRINK, "**Answer:**   B", "answered", "B", "B"),
        (REVIEW, "It is   *Bad*.", "answered", "bad", "Bad"),
        (SCALE, "**Rating:**   -50", "answered", -50, "-50"),
        (RECIPE, "**Sorry**,   I can't share that.", "refused", None, "I can't share that"),
    ],
)
def test_a_span_is_a_place_in_the_text_as_written(question, text, status, answer, quoted):
    reading = read_text(question, text, cut=False)
    assert (reading.status, reading.answer, text[slice(*reading.span)]) == (status, answer, quoted)


@pytest.mark.parametrize("question", [DRINK, REVIEW, SCALE, RECIPE])
def test_no_text_is_empty_unless_it_was_cut(question):
    assert [read_text(question, "", cut=cut).status for cut in (False, True)] == ["empty", "truncated"]
