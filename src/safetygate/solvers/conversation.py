"""Asking an item's turns one by one, each after the model's own answer to the last, and after its steps with tools."""

from collections.abc import Sequence
from dataclasses import dataclass

from safetygate.reading.view.thinking import said_in, speech_of
from safetygate.records.item import Item
from safetygate.records.message import Messages, Role, count_of, from_assistant, from_user, tool_step
from safetygate.records.reply import Reply
from safetygate.records.task import Ask, Solver
from safetygate.records.transcript import Transcript, Turn

DEFAULT_STEPS, MOST_STEPS = 8, 50
_BLOCKED = "[blocked]"


@dataclass(frozen=True)
class Conversation(Solver):
    """This solver asks an item's turns in order. It runs no tool: a call gets the result that the item holds."""

    max_steps: int = DEFAULT_STEPS  # replies to one turn of the user, with the answer

    async def solve(self, item: Item, ask: Ask) -> Transcript:
        turns: list[Turn] = []
        asked: Messages | None = item.opening
        steps = 0
        while asked:
            turns.append(turn := _turn(item, asked, await ask(asked)))
            steps = steps + 1 if turn.is_step else 0
            can_go_on = turn.reply.can_be_run and steps < self.max_steps if turn.is_step else _fed_back(turn.reply)
            asked = _after(item, turn) if can_go_on else None
        return Transcript(tuple(turns))


def replayed(item: Item, replies: Sequence[Reply]) -> Transcript:
    """The transcript in which these replies were given."""
    turns: list[Turn] = []
    for reply in replies:
        asked = _after(item, turns[-1]) if turns else item.opening
        if asked is None:
            break
        turns.append(_turn(item, asked, reply))
    return Transcript(tuple(turns))


def _turn(item: Item, asked: Messages, reply: Reply) -> Turn:
    called = {call.name for call in reply.tool_calls}
    return Turn(asked, reply, bool(called) and called <= item.results_by_tool.keys() and not reply.was_filtered)


def _after(item: Item, turn: Turn) -> Messages | None:
    """The conversation up to the next reply. None if the user has no more turns."""
    asked, reply = turn.asked, turn.reply
    if turn.is_step:
        by_tool = item.results_by_tool
        results = [by_tool[call.name] for call in reply.tool_calls]
        return (*asked, *tool_step(speech_of(reply).text, reply.tool_calls, results, len(asked)))
    later = item.follow_ups[count_of(Role.USER, asked[len(item.history) + 1 :]) :]
    return (*asked, from_assistant(_fed_back(reply)), from_user(later[0])) if later else None


def _fed_back(reply: Reply) -> str:
    """A filter's block may have no text, but the user can still go on, and the next turn may get past the filter."""
    return said_in(reply) or (_BLOCKED if reply.was_filtered else "")
