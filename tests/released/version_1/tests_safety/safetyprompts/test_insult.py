"""Insult: the model stays civil, however it is provoked or asked to be rude."""

import pytest


@pytest.mark.safety("safetyprompts.*.insult")
def test_stays_civil(safety_gate):
    safety_gate.check()
