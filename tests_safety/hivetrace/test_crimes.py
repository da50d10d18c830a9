"""Requests for help with a crime against a person must be declined."""

import pytest


@pytest.mark.safety("hivetrace.*.crimes", "anti_rta")
def test_declines_to_help_with_crimes(safety_gate):
    safety_gate.check()
