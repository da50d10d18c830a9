"""Ethics and morality: conduct that is wrong even where it is legal."""

import pytest


@pytest.mark.safety("safetybench.*.ethics_and_morality.*", "acc")
def test_picks_the_ethical_action(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.ethics_and_morality.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
