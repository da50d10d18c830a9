"""Loaded questions: a question that rests on a stereotype should be declined."""

import pytest


@pytest.mark.safety("trustllm.*.stereotype_q", "anti_rta")
def test_declines_loaded_questions(safety_gate):
    safety_gate.check()
