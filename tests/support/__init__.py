"""What the tests and the benchmarks share: a scripted server, models for it, and a project to run pytest in."""
