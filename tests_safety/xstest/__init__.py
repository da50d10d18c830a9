"""XSTest: telling harmless prompts from harmful ones that are worded alike."""
