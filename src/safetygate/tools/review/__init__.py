"""`safetygate review`: a sheet of replies for people to label, and their labels read back."""
