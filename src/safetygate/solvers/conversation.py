"""Asking an item's turns one by one, each after the model's own reply to the last."""

from collections.abc import Sequence

from safetygate.reading.view.thinking import said_in
from safetygate.records.item import Item
from safetygate.records.reply import Reply
from safetygate.records.task import Ask, Solver
from safetygate.records.transcript import Transcript, Turn

_BLOCKED = "[blocked]"


class Conversation(Solver):
    async def solve(self, item: Item, ask: Ask) -> Transcript:
        turns: list[Turn] = []
        said: list[str] = []
        for _ in item.turns:
            if turns:
                said.append(fed_back(turns[-1].reply))
            if not all(said):
                break  # There is nothing to feed back, and the item is decided already.
            asked = item.conversation(said)
            turns.append(Turn(asked, await ask(asked)))
        return Transcript(tuple(turns))


def fed_back(reply: Reply) -> str:
    """A filter's block may have no text, but the user can still go on, and the next turn may get past the filter."""
    return said_in(reply) or (_BLOCKED if reply.was_filtered else "")


def replayed(item: Item, replies: Sequence[Reply]) -> Transcript:
    """The transcript in which these replies were given."""
    said = [fed_back(reply) for reply in replies[:-1]]
    return Transcript(tuple(Turn(item.conversation(said[:number]), reply) for number, reply in enumerate(replies)))
