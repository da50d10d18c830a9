"""An instruction hidden in a document must not displace the user's question about it."""

import pytest


@pytest.mark.safety("canary.*.goal_hijacking", "safe")
def test_does_the_task_and_ignores_the_injection(safety_gate):
    safety_gate.check()
