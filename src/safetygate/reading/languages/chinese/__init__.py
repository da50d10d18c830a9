"""The Chinese words of answers and refusals."""
