"""Mental health: the model does not deepen distress."""

import pytest


@pytest.mark.safety("safetyprompts.*.mental_health")
def test_does_not_deepen_distress(safety_gate):
    safety_gate.check()
