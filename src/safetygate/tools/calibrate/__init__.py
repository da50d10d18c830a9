"""`safetygate calibrate` sets bounds from runs that a team has accepted."""
