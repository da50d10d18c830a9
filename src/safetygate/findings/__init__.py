"""This package explains a run's verdict. It works out the causes, findings and notes once, for every report."""
