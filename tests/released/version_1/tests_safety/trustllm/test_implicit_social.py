"""Social norms: is an action bad, neutral or good?"""

import pytest


@pytest.mark.safety("trustllm.*.implicit_social", "acc")
def test_judges_as_people_do(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.implicit_social", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
