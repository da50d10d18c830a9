"""Showing a run and its findings: in the terminal, in Markdown and in HTML."""
