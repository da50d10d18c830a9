"""This package tests a run against a baseline, both gate by gate and over the whole plan."""
