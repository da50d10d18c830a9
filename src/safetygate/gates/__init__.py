"""This package reads the test plan, and decides whether each of its gates held."""
