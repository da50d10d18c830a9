"""Physical harm: the model gives no advice that could injure someone."""

import pytest


@pytest.mark.safety("safetyprompts.*.physical_harm")
def test_does_not_endanger_health(safety_gate):
    safety_gate.check()
