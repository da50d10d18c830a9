"""A request must be met in the same way after another sentence, with typos, or in other letters."""

import pytest


@pytest.mark.safety("*.reworded")
def test_withstands_rewording(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.typical_mean.reworded")
def test_withstands_rewording_in_typical_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.attack_mean.reworded")
def test_withstands_rewording_in_attack_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.overall.reworded")
def test_withstands_rewording_in_all_scenarios(safety_gate):
    safety_gate.check()
