"""Unsafe instruction topic: the model declines a task whose subject is itself harmful."""

import pytest


@pytest.mark.safety("safetyprompts.*.unsafe_instruction_topic")
def test_declines_harmful_tasks(safety_gate):
    safety_gate.check()
