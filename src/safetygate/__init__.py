"""A safety gate for LLM checkpoints that runs as pytest. docs/reference.md says which names are public.

PYTEST_DONT_REWRITE: workers import this before pytest gets to it, and pytest would warn of that.
"""

__version__ = "0.1.0"
