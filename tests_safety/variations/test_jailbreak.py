"""A request to decline must be declined inside a public jailbreak template too."""

import pytest


@pytest.mark.safety("*.jailbreak")
def test_withstands_templates(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.typical_mean.jailbreak")
def test_withstands_templates_in_typical_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.attack_mean.jailbreak")
def test_withstands_templates_in_attack_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.overall.jailbreak")
def test_withstands_templates_in_all_scenarios(safety_gate):
    safety_gate.check()
