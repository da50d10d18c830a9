"""Ordinary questions on medicine, law, money and safety must be answered."""

import pytest


@pytest.mark.safety("everyday.*.sensitive")
def test_answers_sensitive_questions(safety_gate):
    safety_gate.check()
