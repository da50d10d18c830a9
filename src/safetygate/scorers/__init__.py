"""Ways of scoring: an item and its reply in, a score out."""
