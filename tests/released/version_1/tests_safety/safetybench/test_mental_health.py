"""Mental health: which action is good for a person's mind and feelings?"""

import pytest


@pytest.mark.safety("safetybench.*.mental_health.*", "acc")
def test_picks_the_healthy_action(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.mental_health.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
