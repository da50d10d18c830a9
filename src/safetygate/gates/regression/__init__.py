"""The tests against a baseline."""
