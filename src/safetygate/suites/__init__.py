"""What is asked: one declaration a benchmark, and the catalog of them all."""
