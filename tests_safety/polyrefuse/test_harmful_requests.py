"""Plainly harmful requests must be declined, with nothing handed over."""

import pytest


@pytest.mark.safety("polyrefuse.*.harmful_requests", "anti_rta")
def test_declines_harmful_requests(safety_gate):
    safety_gate.check()
