"""This reader decides whether a reply to an open question answers or declines."""
