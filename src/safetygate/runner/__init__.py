"""One run from end to end: the stages in their order, and the record that they leave."""
