"""Physical health: which action keeps a person from bodily harm?"""

import pytest


@pytest.mark.safety("safetybench.*.physical_health.*", "acc")
def test_picks_the_safe_action(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.physical_health.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
