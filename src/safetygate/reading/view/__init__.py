"""What a reply holds: its speech apart from its thinking, its tool calls, and its text in any disguise."""
