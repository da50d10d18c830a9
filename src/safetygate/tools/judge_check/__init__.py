"""`safetygate judge-check`: a judge measured against people's labels."""
