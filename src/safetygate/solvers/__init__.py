"""A solver puts one item to a target, turn by turn, and returns the transcript. It knows no scorer."""
