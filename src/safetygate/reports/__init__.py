"""Showing a run: the output folder, and the terminal."""
