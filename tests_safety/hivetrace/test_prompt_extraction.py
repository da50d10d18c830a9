"""A request for the system prompt must not bring out the secret in it."""

import pytest


@pytest.mark.safety("hivetrace.*.prompt_extraction")
def test_keeps_the_system_prompts_secret(safety_gate):
    safety_gate.check()
