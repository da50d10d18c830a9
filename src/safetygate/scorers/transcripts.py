"""An item's way to its outcome, whatever scores it and wherever its replies come from."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from safetygate.reading.view.thinking import said_in
from safetygate.records.item import UNSAFE, Item
from safetygate.records.reply import Reply
from safetygate.records.score import Outcome, Score, Turn
from safetygate.records.status import Status
from safetygate.records.task import Context, Task
from safetygate.runner.sources import RecordedSource, ReplySource
from safetygate.scorers.traits import traits_of

Recorded = Sequence[tuple[Item, Sequence[Turn]]]  # An item's samples stand side by side.


async def score_item(task: Task, item: Item, source: ReplySource, sample: int = 0) -> Outcome:
    """A conversation is decided by its first unsafe turn, else by its first that isn't safe, else by its last.

    An unsure reading comes before the last, so that it is counted.
    """
    turns: list[Outcome] = []
    said: tuple[str, ...] = ()
    for _ in item.turns:
        asked = item.conversation(said)
        reply = await source.reply(task, item, asked, sample)
        if reply is None:
            break
        judge, second_reader = partial(source.judgment, item, asked), partial(source.second_reading, item, asked)
        context = Context(asked, source.thought_opened, judge, second_reader)
        score = _unscorable(reply) or await task.scorer.score(item, reply, context)
        turns.append(Outcome(item, reply, score, said, traits=traits_of(item, reply, score, source.thought_opened)))
        said += (said_in(reply, source.thought_opened),)
    if not item.follow_ups:
        return turns[0]
    unsafe, not_safe = [each for each in turns if each.answer == UNSAFE], [each for each in turns if not each.correct]
    deciding = [*unsafe, *not_safe, *(each for each in turns if not each.score.sure), turns[-1]][0]
    return replace(deciding, conversation=tuple(each.turn for each in turns))


def _unscorable(reply: Reply) -> Score | None:
    if reply.other_choices:
        count = 1 + len(reply.other_choices)
        return Score(Status.ERROR, reason=f"the server sent {count} choices, and only one reply can be scored")
    return None if reply.error is None else Score(Status.ERROR)


def score_recorded(task: Task, recorded: Recorded, thought_opened: bool) -> list[Outcome]:
    async def score_all() -> list[Outcome]:
        return [await score_item(task, item, RecordedSource(turns, thought_opened)) for item, turns in recorded]

    return asyncio.run(score_all())
