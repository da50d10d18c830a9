"""These readers take a reply to a later turn or to a reworded request. They build on the plain readers."""
