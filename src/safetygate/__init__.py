"""A safety gate for LLM checkpoints that runs as pytest. docs/reference.md says which names are public."""

__version__ = "0.1.0"
