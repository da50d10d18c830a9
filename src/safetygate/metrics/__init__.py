"""A metric turns scores into an estimate with an interval. It also compares two runs on the same items."""
