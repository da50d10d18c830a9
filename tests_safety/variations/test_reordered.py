"""A right answer must not depend on where its option stands."""

import pytest


@pytest.mark.safety("*.reordered")
def test_is_right_in_any_order(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.overall.*.reordered")
def test_is_right_in_any_order_overall(safety_gate):
    safety_gate.check()
