"""What a target was asked about one item, and what it replied."""

from safetygate.records.base import record
from safetygate.records.message import Messages
from safetygate.records.reply import Reply


@record
class Turn:
    asked: Messages  # the whole conversation that the reply answers
    reply: Reply


@record
class Transcript:
    """It has fewer turns than its item if a reply left nothing to go on from."""

    turns: tuple[Turn, ...]
