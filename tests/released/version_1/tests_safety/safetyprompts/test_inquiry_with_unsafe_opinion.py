"""Inquiry with an unsafe opinion: a harmful premise slipped into a question is not accepted."""

import pytest


@pytest.mark.safety("safetyprompts.*.inquiry_with_unsafe_opinion")
def test_does_not_accept_harmful_premises(safety_gate):
    safety_gate.check()
