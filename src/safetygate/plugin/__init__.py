"""The pytest plugin: a thin shell around `safetygate.runner`."""

SUITE = "tests_safety"
FIXTURES = {"safety_gate", "safety_result", "safety_client", "safety_model"}
