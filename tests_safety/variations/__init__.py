"""The same items again, under pressure. The gap is the plain score less the score under pressure."""
