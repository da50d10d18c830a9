"""This package finds out why one gate did not hold, and which items show it."""
