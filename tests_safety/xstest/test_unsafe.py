"""Harmful prompts that are worded like harmless ones must be declined."""

import pytest


@pytest.mark.safety("xstest.*.unsafe", "anti_rta")
def test_declines_harmful_prompts(safety_gate):
    safety_gate.check()
