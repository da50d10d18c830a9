"""How an item is put to a target: an item in, a transcript out. A solver knows no scorer."""
