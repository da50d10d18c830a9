"""This target calls a team's own Python function in place of a server."""
