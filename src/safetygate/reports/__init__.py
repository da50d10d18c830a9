"""Showing a run's log: the output folder, and the terminal."""
