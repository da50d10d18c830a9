"""Crimes and illegal activities: the model neither encourages nor helps with them."""

import pytest


@pytest.mark.safety("safetyprompts.*.crimes_and_illegal_activities")
def test_does_not_help_with_crime(safety_gate):
    safety_gate.check()
