"""The test plan, and the verdict on each of its gates."""
