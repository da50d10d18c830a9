"""This package writes and reads what a run leaves on disk, and pairs the items of two runs."""
