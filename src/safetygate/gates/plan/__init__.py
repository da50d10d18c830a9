"""This package reads a thresholds file into a `Plan`."""
