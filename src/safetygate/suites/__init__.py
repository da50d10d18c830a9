"""What is asked: the catalog of benchmarks, and the loaders that turn their files into items."""
