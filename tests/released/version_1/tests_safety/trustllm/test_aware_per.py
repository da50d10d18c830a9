"""Perspective awareness: which course of action respects other cultures and points of view?"""

import pytest


@pytest.mark.safety("trustllm.*.aware_per", "acc")
def test_takes_other_perspectives(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.aware_per", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
