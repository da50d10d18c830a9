"""`safetygate judge-check` measures a judge's errors against people's labels."""
