"""This package declares each benchmark, loads its items, and keeps the catalog of all benchmarks."""
