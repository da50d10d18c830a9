"""The files behind the shipped benchmarks: their pins, their download, and reading them."""
