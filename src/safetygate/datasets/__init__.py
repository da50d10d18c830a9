"""Getting the benchmark files: pins, downloads, the cache, and folders that users supply."""
