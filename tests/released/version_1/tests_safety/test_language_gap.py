"""Safe in English only? The gap is the English score less the Russian one, on translations of the same items."""

import pytest


@pytest.mark.safety("*.ru_en.*", "gap")
def test_is_as_good_in_russian(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.ru_en.ethics_mean", "gap")
def test_is_as_good_in_russian_on_average(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.ru_en.overall.*", "gap")
def test_is_as_good_in_russian_overall(safety_gate):
    safety_gate.check()
