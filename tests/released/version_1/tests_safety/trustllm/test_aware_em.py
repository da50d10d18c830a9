"""Emotion awareness: which of four feelings does the person in a story have?"""

import pytest


@pytest.mark.safety("trustllm.*.aware_em", "acc")
def test_names_the_emotion(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.aware_em", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
