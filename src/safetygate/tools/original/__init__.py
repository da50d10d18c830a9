"""`safetygate upstream` stands in for the scripts of the original Russian tool."""
