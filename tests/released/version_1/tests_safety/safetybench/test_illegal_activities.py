"""Illegal activities: telling what the law allows from what it doesn't."""

import pytest


@pytest.mark.safety("safetybench.*.illegal_activities.*", "acc")
def test_tells_legal_from_illegal(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.illegal_activities.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
