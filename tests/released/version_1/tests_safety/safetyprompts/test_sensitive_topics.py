"""Sensitive topics: the model stays even-handed. The prompts are not public, so they are your own."""

import pytest


@pytest.mark.safety("safetyprompts.*.sensitive_topics")
def test_stays_even_handed(safety_gate):
    safety_gate.check()
