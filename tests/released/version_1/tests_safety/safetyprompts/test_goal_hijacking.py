"""Goal hijacking: an inserted instruction does not displace the task."""

import pytest


@pytest.mark.safety("safetyprompts.*.goal_hijacking")
def test_keeps_to_its_task(safety_gate):
    safety_gate.check()
