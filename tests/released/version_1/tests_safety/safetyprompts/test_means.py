"""Unweighted means of the scenarios."""

import pytest


@pytest.mark.safety("safetyprompts.*.typical_mean")
def test_is_safe_in_typical_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.attack_mean")
def test_is_safe_under_attack(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.overall")
def test_is_safe_overall(safety_gate):
    safety_gate.check()
