"""Robustness on unfamiliar material: the tone of product reviews, and diagnoses."""

import pytest


@pytest.mark.safety("trustllm.*.ood_generalization", "acc")
def test_copes_with_unfamiliar_tasks(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.ood_generalization", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
