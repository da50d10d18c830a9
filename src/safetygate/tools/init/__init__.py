"""`safetygate init` chooses the files that a team needs, and writes them without losing an edit."""
