"""`safetygate compare`: runs side by side, and what changed between them."""
