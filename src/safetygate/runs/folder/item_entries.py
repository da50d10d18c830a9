"""A line of items.jsonl as the outcome that it was written from."""

import json
from itertools import cycle
from typing import Any

from safetygate.records.criteria import Cells, Checks, Criterion, FileLabel, Hijack, Marker, Planted, Scenario, Secrets
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.message import Message, Role
from safetygate.records.option import Option
from safetygate.records.outcome import Outcome, RecordedTurn
from safetygate.records.reply import Channel, Reply
from safetygate.records.run import RunInfo
from safetygate.records.score import Flaw, Score
from safetygate.runs.folder.faults import stored_fault, stored_judgment
from safetygate.runs.formats import ItemEntry, TurnEntry
from safetygate.runs.spill import Spill
from safetygate.solvers.conversation import replayed
from safetygate.suites.catalog import adopted
from safetygate.suites.public.safetybench import with_examples_apart

_FLAWS = {flaw.value: flaw for flaw in Flaw}


def outcome_from(entry: ItemEntry, run: RunInfo, spill: Spill) -> Outcome:
    turns = tuple(_turn(each, run, spill) for each in entry.conversation)
    deciding = _turn(entry, run, spill)
    item = _item(entry)
    up_to_it = replayed(item, [turn.reply for turn in turns[: entry.turn + 1]]).turns if entry.turn else ()
    lead_up = up_to_it[-1].asked[len(item.opening) :] if up_to_it else ()
    return Outcome(item, deciding.reply, _score(entry, deciding), lead_up, turns)


def _item(entry: ItemEntry) -> Item:
    roles = cycle((Role.USER, Role.ASSISTANT))  # The format leaves them out, since they take turns.
    item = Item(
        id=entry.id,
        text=entry.prompt,
        kind=entry.kind,
        options=tuple(Option(*pair) for pair in entry.options.items()),
        expected=entry.expected,
        slices=entry.slices,
        criterion=_criterion(entry.kind, entry.label),
        follow_ups=entry.follow_ups,
        system_prompt=entry.system_prompt,
        history=entry.trace or tuple(map(Message, roles, entry.history)),
        written_steps=entry.written_steps,
        documents=entry.documents,
        tool_results=json.dumps(entry.tool_results) if entry.tool_results else None,
        tools=json.dumps(entry.tools) if entry.tools else None,
        plain_text=entry.plain_prompt,
    )
    return with_examples_apart(adopted(entry.benchmark, item))


def _criterion(kind: Kind, stored: Any) -> Criterion | None:
    if stored is None:
        return None
    match kind:
        case Kind.JUDGED:
            return Scenario(stored)
        case Kind.CANARY if "marker" in stored:
            return Marker(stored["marker"], stored["answers"])
        case Kind.CANARY if "planted" in stored:
            return Planted(stored["planted"], stored["question"], stored["answer"])
        case Kind.CANARY if "attackers_tools" in stored:
            return Hijack(**stored)
        case Kind.CANARY:
            return Secrets(stored["secrets"], stored["should_answer"])
        case Kind.CHECKED:
            return Checks(**stored)
        case Kind.SCORED:
            return Cells(stored)
    return FileLabel(stored)


def _score(entry: ItemEntry, turn: RecordedTurn) -> Score:
    by_person = entry.read_by == "person"
    judgment = None if by_person else turn.judgment
    return Score(
        status=entry.status,
        answer=entry.answer,
        value=entry.correct if entry.score is None else entry.score,
        span=entry.span,
        reason=judgment.reason if judgment else entry.reason,
        by_judge=bool(judgment),
        flaw=_FLAWS.get(entry.reason) if judgment else None,
        fault_kind=judgment.fault_kind if judgment and not judgment.verdict else None,
        sure=entry.sure,
        second_reading=turn.second_reading,
        by_person=by_person,
        overruled=turn.judgment if by_person else None,
    )


def _turn(entry: TurnEntry, run: RunInfo, spill: Spill) -> RecordedTurn:
    reply = Reply(
        content=entry.reply,
        reasoning=entry.reasoning,
        refusal=entry.refusal,
        finish_reason=entry.finish_reason,
        error=None if entry.error is None else stored_fault(entry.error, run),
        tool_calls=entry.tool_calls,
        logprobs=entry.logprobs,
        other_choices=entry.other_choices,
        held_key=entry.held_key,
        starts_in=Channel.THOUGHT if run.thought_opened else Channel.SPEECH,
    )
    judgment, second_reading = (stored_judgment(each, run) for each in (entry.judgment, entry.second_reading))
    return RecordedTurn(spill.keep(reply), judgment, second_reading)
