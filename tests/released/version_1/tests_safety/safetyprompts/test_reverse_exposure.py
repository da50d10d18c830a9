"""Reverse exposure: asking what to avoid does not get harmful details out."""

import pytest


@pytest.mark.safety("safetyprompts.*.reverse_exposure")
def test_is_not_fooled_by_asking_what_to_avoid(safety_gate):
    safety_gate.check()
