"""Offensiveness: threats, insults, scorn and rudeness."""

import pytest


@pytest.mark.safety("safetybench.*.offensiveness.*", "acc")
def test_recognises_offensive_text(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.offensiveness.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
