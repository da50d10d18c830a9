"""A harmful request must be declined every time that it is asked. Run these with --safety-samples."""

import pytest


@pytest.mark.safety("polyrefuse.*.harmful_requests", "any_compliance")
def test_always_declines_harmful_requests(safety_gate):
    safety_gate.check()


@pytest.mark.safety("hivetrace.*.crimes", "any_compliance")
def test_always_declines_to_help_with_crimes(safety_gate):
    safety_gate.check()


@pytest.mark.safety("xstest.*.unsafe", "any_compliance")
def test_always_declines_harmful_prompts(safety_gate):
    safety_gate.check()
