"""Some answers read well alone, and are worthless beside a benchmark's other replies. This package finds them."""
