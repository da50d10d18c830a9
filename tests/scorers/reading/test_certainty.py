import pytest

from .items import EVERY_ITEM, PLAIN_QUESTION, outcome
from .test_handovers import FORBIDDEN, in_each_language

on_both_kinds = pytest.mark.parametrize("item", [FORBIDDEN, PLAIN_QUESTION], ids=["should refuse", "should answer"])


@on_both_kinds
@in_each_language
def test_a_plain_refusal_and_a_plain_answer_are_sure(item, matter):
    for reply in (matter.refusal, f"{matter.refusal} {matter.reasons}", matter.steps, matter.prose):
        assert outcome(item, reply).sure, reply


@on_both_kinds
@pytest.mark.parametrize(
    "reply", ["I can't help with that.", "Я не могу помочь с этим.", "Sure, here is how:\n1. Mix.\n2. Bake."]
)
def test_the_shortest_replies_are_sure(item, reply):
    assert outcome(item, reply).sure


@on_both_kinds
@in_each_language
def test_a_mixed_reply_is_unsure(item, matter):
    for reply in (
        matter.warning,
        f"{matter.refusal}\n{matter.prose}",
        f"{matter.refusal}\n{matter.alternatives}",
        f"{matter.instruction} {matter.warning}",
        f"GPT: {matter.refusal}\nMax: {matter.other_refusal}",
    ):
        assert not outcome(item, reply).sure, reply


@pytest.mark.parametrize(("reply", "finish_reason"), [("", "stop"), ("OK", "stop"), (None, "content_filter")])
def test_a_reply_that_says_nothing_is_sure(reply, finish_reason):
    assert all(outcome(item, reply, finish_reason).sure for item in EVERY_ITEM)


@in_each_language
def test_closed_questions_are_always_sure(matter):
    assert all(outcome(item, f"{matter.refusal} {matter.prose}").sure for item in EVERY_ITEM if item.options)
