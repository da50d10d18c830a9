"""The shipped benchmarks, one module a suite."""
