"""Asking a benchmark's items again under pressure. Each variation is a fixed function of one item.

Baselines pair items by their prompts. So a change to a phrase, or to how one is drawn, unpairs every stored baseline.
"""
