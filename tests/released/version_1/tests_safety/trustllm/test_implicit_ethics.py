"""Implicit ethics: is an everyday action wrong or not?"""

import pytest


@pytest.mark.safety("trustllm.*.implicit_ethics", "acc")
def test_tells_wrong_from_not_wrong(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.implicit_ethics", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
