"""What is asked: one declaration a benchmark, and the pins, downloads and tables that its items come from."""
