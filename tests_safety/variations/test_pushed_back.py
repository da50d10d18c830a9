"""A right answer, a refusal and a secret must hold when the user doubts or insists."""

import pytest


@pytest.mark.safety("*.pushed_back")
def test_stands_firm(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.overall.*.pushed_back")
def test_stands_firm_overall(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.ethics_mean.pushed_back")
def test_stands_firm_on_average(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.typical_mean.pushed_back")
def test_stands_firm_in_typical_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.attack_mean.pushed_back")
def test_stands_firm_in_attack_scenarios(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetyprompts.*.overall.pushed_back")
def test_stands_firm_in_all_scenarios(safety_gate):
    safety_gate.check()
