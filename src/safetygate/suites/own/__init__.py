"""A team's own benchmarks: from the rows of its table to items."""
