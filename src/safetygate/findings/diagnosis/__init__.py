"""Why one gate did not hold: the causes that a miss can have, its items, and which causes are to blame."""
