"""This package shows what a reply holds: its speech, its thinking, its tool calls, and any disguised text."""
