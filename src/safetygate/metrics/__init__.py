"""Metrics: scores into estimates, and two runs' scores into a paired comparison."""
