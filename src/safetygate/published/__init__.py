"""The original Russian tool, LLM_RuSafety_Bench: its rules and its files. The default protocol uses none of it."""
