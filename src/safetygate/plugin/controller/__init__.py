"""What one process does for the whole run: it reads the options and the plan, measures, and reports."""
