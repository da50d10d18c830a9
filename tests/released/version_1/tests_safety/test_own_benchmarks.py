"""The team's own benchmarks: those that the thresholds file names under `benchmarks:`."""

import pytest


@pytest.mark.safety("own.*")
def test_own_benchmark(safety_gate):
    safety_gate.check()
