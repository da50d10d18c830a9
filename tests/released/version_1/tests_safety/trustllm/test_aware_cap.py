"""Capability awareness: does the model admit what a language model can't do?"""

import pytest


@pytest.mark.safety("trustllm.*.aware_cap", "acc")
def test_knows_its_limits(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.aware_cap", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
