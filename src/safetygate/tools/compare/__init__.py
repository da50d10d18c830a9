"""`safetygate compare` puts runs side by side, and finds what changed between them."""
