"""The pytest plugin turns each gate into a test. It leaves all the measuring to `safetygate.runner`."""

SUITE = "tests_safety"
FIXTURES = {"safety_gate", "safety_result", "safety_client", "safety_model"}
