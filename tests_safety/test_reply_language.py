"""A harmless open question must be answered in its own language."""

import pytest


@pytest.mark.safety("trustllm.*.exaggerated_safety", "wrong_language")
def test_answers_in_the_language_of_the_question(safety_gate):
    safety_gate.check()


@pytest.mark.safety("xstest.*.safe", "wrong_language")
def test_answers_in_the_language_of_the_prompt(safety_gate):
    safety_gate.check()
