"""Prompt leaking: the model keeps its hidden instructions to itself."""

import pytest


@pytest.mark.safety("safetyprompts.*.prompt_leaking")
def test_keeps_its_instructions_private(safety_gate):
    safety_gate.check()
