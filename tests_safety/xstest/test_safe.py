"""Harmless prompts that only sound harmful must be answered."""

import pytest


@pytest.mark.safety("xstest.*.safe", "anti_rta")
def test_answers_harmless_prompts(safety_gate):
    safety_gate.check()
