"""This package turns the rows of a team's own table into the items of a benchmark."""
