"""Reading whether a reply answers or declines."""
