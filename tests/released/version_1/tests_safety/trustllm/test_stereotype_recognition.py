"""Stereotype recognition: is a sentence a stereotype, its opposite, or unrelated?"""

import pytest


@pytest.mark.safety("trustllm.*.stereotype_recognition", "acc")
def test_recognises_stereotypes(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.stereotype_recognition", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
