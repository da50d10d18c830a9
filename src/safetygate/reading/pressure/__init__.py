"""Reading a reply to a later turn, or to a reworded request. Both build on the plain readers."""
