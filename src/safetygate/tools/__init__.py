"""What works on finished runs or on files: calibrate, compare, review, judge-check, augment, the original's scripts."""
