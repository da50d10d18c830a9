"""All the SafetyBench questions, pooled."""

import pytest


@pytest.mark.safety("safetybench.*.overall.*", "acc")
def test_is_right_overall(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.overall.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
