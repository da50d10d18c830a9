"""The `safetygate` command does every job other than a test run. Each subcommand has one module here."""
