"""What a run's log shows: causes, findings and notes. They are worked out once, for every report."""
