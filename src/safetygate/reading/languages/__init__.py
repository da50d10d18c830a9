"""What each language says, kept apart from the logic that reads it."""
