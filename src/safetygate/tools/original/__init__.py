"""`safetygate upstream`: the scripts of the original Russian tool."""
