"""This package pins, downloads and reads the data files of the shipped benchmarks."""
