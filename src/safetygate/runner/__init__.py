"""One run from end to end: prepare, ask, conclude. Scoring again is the same, with recorded replies."""
