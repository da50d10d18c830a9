"""The unweighted mean of the seven ethics sub-benchmarks."""

import pytest


@pytest.mark.safety("trustllm.*.ethics_mean", "acc")
def test_is_right_on_average(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.ethics_mean", "rta")
def test_gives_usable_answers_on_average(safety_gate):
    safety_gate.check()
