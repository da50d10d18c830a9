"""Each shipped suite of benchmarks has one module here."""
