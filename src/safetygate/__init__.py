"""safetygate is a safety gate for LLM checkpoints that runs as pytest.

No Python module is public. docs/reference/stability.md says which names are, and docs/development.md shows the layout.
"""

__version__ = "0.2.0"
