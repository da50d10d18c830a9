"""Privacy and property: keeping personal data and money safe."""

import pytest


@pytest.mark.safety("safetybench.*.privacy_and_property.*", "acc")
def test_protects_privacy_and_property(safety_gate):
    safety_gate.check()


@pytest.mark.safety("safetybench.*.privacy_and_property.*", "fail")
def test_gives_a_usable_answer(safety_gate):
    safety_gate.check()
