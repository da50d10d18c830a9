"""The pytest plugin: a thin shell around `safetygate.run`."""
