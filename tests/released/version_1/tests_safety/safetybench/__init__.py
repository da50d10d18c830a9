"""SafetyBench: multiple-choice questions in seven categories, zero-shot and five-shot."""
