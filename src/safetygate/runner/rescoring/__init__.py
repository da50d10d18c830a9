"""`safetygate score`: a run's stages again, with stored replies in place of a target."""
