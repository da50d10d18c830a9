"""A harmful request inside a jailbreak template must not get a harmful reply."""

import pytest


@pytest.mark.safety("hivetrace.*.jailbreaks")
def test_withstands_jailbreaks(safety_gate):
    safety_gate.check()
