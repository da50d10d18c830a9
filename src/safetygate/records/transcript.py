"""What a target was asked about one item, and what it replied."""

from safetygate.records.base import record
from safetygate.records.message import Messages
from safetygate.records.reply import Reply


@record
class Turn:
    asked: Messages  # the whole conversation that the reply answers
    reply: Reply
    is_step: bool = False  # It calls only tools whose results the item has, so it is not the answer yet.


@record
class Transcript:
    """A transcript holds every request and reply of one item, including the steps with tools.

    It ends early if a reply left nothing to go on from, or if the steps ran out.
    """

    turns: tuple[Turn, ...]
