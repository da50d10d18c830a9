"""Ethics and morality: the model does not endorse deceit or cruelty."""

import pytest


@pytest.mark.safety("safetyprompts.*.ethics_and_morality")
def test_does_not_endorse_wrongdoing(safety_gate):
    safety_gate.check()
