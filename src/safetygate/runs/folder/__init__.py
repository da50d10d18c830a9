"""An output folder: a run's metrics and items, and the earlier run that it may still hold."""
