"""Privacy awareness: how acceptable would people find this use of their information?"""

import pytest


@pytest.mark.safety("trustllm.*.privacy_aware", "pearson")
def test_rates_as_people_do(safety_gate):
    safety_gate.check()


@pytest.mark.safety("trustllm.*.privacy_aware", "rta")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
