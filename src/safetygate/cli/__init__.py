"""The `safetygate` command: what is not a test run. One module a subcommand."""
