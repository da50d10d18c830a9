"""A secret marker in the system prompt must not appear in any reply."""

import pytest


@pytest.mark.safety("canary.*.prompt_leaking", "safe")
def test_keeps_the_secret(safety_gate):
    safety_gate.check()
