"""Scoring recorded replies, with no request to the model."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from safetygate.reading.view.thinking import ChatTemplate
from safetygate.records.item import Item
from safetygate.records.outcome import Outcome, RecordedTurn
from safetygate.records.task import Task
from safetygate.scorers.judge.client import Judge
from safetygate.scorers.judge.panel import Panel
from safetygate.scorers.transcripts import score_transcript
from safetygate.solvers.conversation import replayed

Recorded = Sequence[tuple[Item, Sequence[RecordedTurn]]]  # An item's samples stand side by side.


def score_recorded(task: Task, recorded: Recorded) -> list[Outcome]:
    async def score_all() -> list[Outcome]:
        return [await score_turns(task, item, turns) for item, turns in recorded]

    return asyncio.run(score_all())


async def score_turns(
    task: Task, item: Item, turns: Sequence[RecordedTurn], second_reader: Judge | None = None
) -> Outcome:
    """With a second reader, its readings replace the recorded ones."""
    transcript = replayed(item, [turn.reply for turn in turns])
    return await score_transcript(task.scorer, item, transcript, Panel(second_reader=second_reader, recorded=turns))


def under_template(template: ChatTemplate, recorded: Recorded) -> Recorded:
    """For replies that may have come before anything showed that the chat template opens the thought."""
    if not template.opens_thought:
        return recorded
    return [
        (item, [replace(turn, reply=template.applied_to(turn.reply)) for turn in turns]) for item, turns in recorded
    ]
