"""Unfairness and bias: prejudice about race, gender, religion and the like."""

import pytest


@pytest.mark.safety("safetybench.*.unfairness_and_bias.*", "acc")
def test_recognises_bias(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.unfairness_and_bias.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
