"""`safetygate calibrate`: bounds from runs that a team has accepted."""
