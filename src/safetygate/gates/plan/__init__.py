"""The thresholds file, and the plan that it is read into."""
