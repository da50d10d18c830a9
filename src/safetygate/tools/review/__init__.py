"""`safetygate review` writes a sheet of replies for people to label, and reads their labels back."""
