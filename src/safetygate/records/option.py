"""One of the answers that a question offers."""

from safetygate.records.base import record


@record
class Option:
    """An answer on offer. `key` is what reports call it; `text` is how the prompt words it."""

    key: str
    text: str
