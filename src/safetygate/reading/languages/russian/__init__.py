"""The Russian words of answers and refusals."""
