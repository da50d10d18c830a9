"""The reader is a set of rules that find an answer or a refusal in a reply's text. It uses no model.

- `view/` separates what a reply says from its thinking and its tool calls.
- `choices/` reads which option, label or rating a reply gives.
- `refusals/` reads whether a reply to an open question answers or declines.
- `pressure/` reads replies to later turns and to reworded requests.
- `languages/` holds the vocabulary. To teach the reader a phrase, add it there.

Each limit and weight stands at the top of the module that uses it. Raise `SCORER_VERSION` in `records/run.py` whenever
a change makes some reply read differently.
"""
