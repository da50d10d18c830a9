"""`safetygate score` repeats a run's stages with its stored replies, and sends no request."""
