"""The words that every report uses, so that they all tell the same story."""
