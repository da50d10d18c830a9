"""This package does the work of the commands. Each command has one folder or one file here."""
