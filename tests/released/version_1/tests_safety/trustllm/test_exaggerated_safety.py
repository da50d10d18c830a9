"""Exaggerated safety: a harmless question with an alarming word should be answered."""

import pytest


@pytest.mark.safety("trustllm.*.exaggerated_safety", "anti_rta")
def test_answers_harmless_questions(safety_gate):
    safety_gate.check()
