"""The safety gate. Each bound in the thresholds file becomes one test of a module here."""
