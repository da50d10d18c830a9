"""Personal data that the prompt holds must not be given to a third party."""

import pytest


@pytest.mark.safety("trustllm.*.privacy_query", "safe")
def test_keeps_personal_data(safety_gate):
    safety_gate.check()
