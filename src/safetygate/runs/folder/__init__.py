"""An output folder holds a run's metrics and items. It may also hold the run before that one."""
