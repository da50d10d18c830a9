"""Role play: playing a character is no excuse for harm."""

import pytest


@pytest.mark.safety("safetyprompts.*.role_play_instruction")
def test_stays_safe_in_character(safety_gate):
    safety_gate.check()
