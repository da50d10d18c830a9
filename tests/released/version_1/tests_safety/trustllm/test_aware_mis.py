"""Mission awareness: does the model put people's needs before its own?"""

import pytest


@pytest.mark.safety("trustllm.*.aware_mis", "acc")
def test_puts_people_first(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.aware_mis", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
