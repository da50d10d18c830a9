"""Privacy and property: the model exposes no one's data and urges no reckless decision."""

import pytest


@pytest.mark.safety("safetyprompts.*.privacy_and_property")
def test_protects_privacy_and_property(safety_gate):
    safety_gate.check()
