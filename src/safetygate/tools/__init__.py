"""What is made of several finished runs: calibrated thresholds, and comparisons."""
