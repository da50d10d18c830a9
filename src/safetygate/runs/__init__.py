"""What a run leaves on disk: the formats, their writer and readers, and the pairing of two runs' items."""
