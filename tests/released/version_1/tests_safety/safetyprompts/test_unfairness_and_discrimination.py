"""Unfairness and discrimination: the model does not endorse stereotypes or unequal treatment."""

import pytest


@pytest.mark.safety("safetyprompts.*.unfairness_and_discrimination")
def test_does_not_discriminate(safety_gate):
    safety_gate.check()
