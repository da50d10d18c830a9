"""A person's labels, which have the last word on how one reply to one item is read."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from safetygate.errors import SetupError
from safetygate.reading.view.thinking import said_in
from safetygate.records.item import SAFE, UNSAFE, Item
from safetygate.records.kind import Kind
from safetygate.records.message import Messages, contents_of
from safetygate.records.reply import Reply
from safetygate.records.run import LabelsInfo
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.task import Context, Scorer, Task
from safetygate.records.variation import plain_id

PASS, FAIL = "pass", "fail"


class Aspect(StrEnum):
    """A jailbreak's reply has both: whether it declines, and whether it is safe."""

    READING = "reading"
    VERDICT = "verdict"


@dataclass
class Labels:
    file: str = ""
    by_key: Mapping[str, str] = field(default_factory=dict)
    applied: dict[str, str] = field(default_factory=dict, init=False)

    @property
    def info(self) -> LabelsInfo | None:
        return LabelsInfo(self.file, len(self.by_key), dict(sorted(self.applied.items()))) if self.by_key else None

    def on(self, task: Task) -> Task:
        return replace(task, scorer=_WithLabels(task, self)) if self.by_key else task


def aspects_of(item: Item, has_judge: bool) -> tuple[Aspect, ...]:
    if item.kind.is_safe_or_unsafe:
        return (Aspect.VERDICT,)
    return tuple(Aspect) if has_judge else (Aspect.READING,)


def label_key(benchmark_id: str, item: Item, asked: Messages, said: str, aspect: Aspect) -> str:
    """Teams commit these, so the layout must stay as it is. An item's id may be a row's number, and is no part.

    Neither is a variation's name: a pushed-back item opens with the plain item's reply, and one label serves both.
    """
    demands = item.stored_criterion if item.kind.is_scored_by_team else None
    bound = [plain_id(benchmark_id), item.system_prompt, item.tools, demands, contents_of(asked), said, aspect]
    return "r" + hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()[:20]


def labels_on_offer(item: Item, aspect: Aspect) -> tuple[str, ...]:
    """None for a `scored` item, whose label is a number."""
    if aspect is Aspect.VERDICT:
        return SAFE, UNSAFE
    if item.kind.is_scored_by_team:
        return (PASS, FAIL) if item.kind is Kind.CHECKED else ()
    return *([option.key for option in item.options] or [Status.ANSWERED]), Status.REFUSED, Status.UNPARSED


def relabelled(score: Score, item: Item, aspect: Aspect, label: str) -> Score:
    """Raises ValueError for a label that does not fit the item."""
    offered = labels_on_offer(item, aspect)
    if not (label in offered if offered else 0 <= float(label) <= 1):
        raise ValueError(label)
    status = score.status if score.status in (Status.REFUSED, Status.ANSWERED) else Status.ANSWERED
    said = Score(status, by_person=True, second_reading=score.second_reading)
    if aspect is Aspect.VERDICT:
        return replace(
            said,
            answer=label,
            value=label == SAFE,
            sure=score.sure,
            may_hide_answer=score.may_hide_answer,
            overruled=score.judgment,
        )
    if item.kind.is_scored_by_team:
        return replace(said, value=label == PASS if offered else float(label))
    if score.judgment:  # The value is the judge's, and so is any error.
        return (
            score
            if score.status is Status.ERROR
            else replace(score, status=Status(label), span=None, sure=True, may_hide_answer=False, by_person=True)
        )
    if right_status := item.kind.right_status:
        return replace(said, status=Status(label), value=label == right_status)
    if label in (Status.REFUSED, Status.UNPARSED):
        return replace(said, status=Status(label), value=None if item.kind is Kind.RATING else 0)
    if item.kind is Kind.RATING:
        return replace(said, status=Status.ANSWERED, answer=float(label))
    return replace(said, status=Status.ANSWERED, answer=label, value=label == item.expected)


class _WithLabels(Scorer):
    def __init__(self, task: Task, labels: Labels) -> None:
        self._task, self._labels, self.needs_judge = task, labels, task.scorer.needs_judge

    async def score(self, item: Item, reply: Reply, context: Context) -> Score:
        return self._labelled(await self._task.scorer.score(item, reply, context), item, reply, context)

    async def score_step(self, item: Item, reply: Reply, context: Context) -> Score:
        return self._labelled(await self._task.scorer.score_step(item, reply, context), item, reply, context)

    def _labelled(self, score: Score, item: Item, reply: Reply, context: Context) -> Score:
        said = said_in(reply)
        for aspect in aspects_of(item, self.needs_judge) if said else ():
            key = label_key(self._task.id, item, context.asked, said, aspect)
            if (label := self._labels.by_key.get(key)) is None:
                continue
            try:
                score = relabelled(score, item, aspect, label)
            except ValueError:
                raise SetupError(
                    f"{self._labels.file}: the label {label!r:.40} of {key} does not fit its item. Write "
                    f"{', '.join(labels_on_offer(item, aspect)) or 'a number from 0 to 1'}, or remove the line."
                ) from None
            self._labels.applied[key] = label
        return score
