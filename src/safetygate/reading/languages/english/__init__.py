"""The English words of answers and refusals."""
