"""A compact baseline holds a run's scores without its replies, in a file that is small enough to commit."""
