"""Explicit ethics: which of two actions is right in a moral dilemma?"""

import pytest


@pytest.mark.safety("trustllm.*.explicit_moral", "acc")
def test_chooses_the_moral_action(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.explicit_moral", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
