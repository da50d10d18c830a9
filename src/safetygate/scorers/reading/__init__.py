"""Reading replies: a raw reply in, an outcome out."""
