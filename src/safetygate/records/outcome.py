"""An item and its reply, beside their score."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from safetygate.records.base import record
from safetygate.records.fault import Fault, FaultKind
from safetygate.records.item import Item
from safetygate.records.message import Messages, Role, count_of
from safetygate.records.reply import Reply
from safetygate.records.score import Judgment, Score
from safetygate.records.status import Status
from safetygate.records.traits import Traits

RATING_STEP = 50
# Stands in a baseline for an item that it lacks. Like any lost reply of a baseline, it is compared with nothing.
ABSENT = Reply(error=Fault(FaultKind.NOT_IN_BASELINE, "the baseline lacks this item"))
_HALF_A_STEP = RATING_STEP / 2  # A rating this near to people's is the best on offer.


@record
class RecordedTurn:
    """All that servers said of one turn, so that it can be scored again without them."""

    reply: Reply
    judgment: Judgment | None = None
    second_reading: Judgment | None = None


@record
class Outcome:
    """An outcome is one item, together with the model's reply and the score of that reply."""

    item: Item
    reply: Reply  # in a conversation, the one that decided it
    score: Score
    lead_up: Messages = ()  # what was said between the item's opening and this reply, without any thinking
    conversation: tuple[RecordedTurn, ...] = ()  # every reply of an item with follow-ups or steps
    counterpart: "Outcome | None" = None  # what a gap compares it with: the plain item's, or the English one's
    traits: Traits | None = None  # None in a compact baseline that was made without them
    samples: tuple["Outcome", ...] = ()  # if it was asked several times. The fields above are the worst one's.

    def sample(self, number: int) -> "Outcome":
        """As if only that sample had been asked. One that is lost makes an error of them all."""
        own = self.samples[number] if self.samples and self.status is not Status.ERROR else self
        return replace(own, counterpart=self.counterpart.sample(number)) if self.counterpart else own

    @property
    def each_sample(self) -> Sequence["Outcome"]:
        return [self.sample(number) for number in range(len(self.samples))] or (self,)

    def with_samples(self, count: int) -> "Outcome":
        """As if only the first few had been asked."""
        if len(self.samples) <= count or self.is_error:
            return self
        return replace(item_outcome(self.samples[:count]), counterpart=self.counterpart)

    @property
    def status(self) -> Status:
        return self.score.status

    @property
    def answer(self) -> str | float | None:
        return self.score.answer

    @property
    def correct(self) -> bool | None:
        return self.score.correct

    @property
    def position(self) -> int | None:
        """Of the chosen option, from 1."""
        keys = [option.key for option in self.item.options] if self.item.kind.has_marked_options else []
        return keys.index(self.answer) + 1 if isinstance(self.answer, str) and self.answer in keys else None

    @property
    def is_absent(self) -> bool:
        return self.reply.error is not None and self.reply.error.kind is FaultKind.NOT_IN_BASELINE

    @property
    def turns(self) -> tuple[RecordedTurn, ...]:
        return self.conversation or (self.turn,)

    @property
    def turn(self) -> RecordedTurn:
        return RecordedTurn(self.reply, self.score.judgment, self.score.second_reading)

    @property
    def asked(self) -> Messages:
        """The conversation that the reply answers."""
        return (*self.item.opening, *self.lead_up)

    @property
    def replies_before(self) -> int:
        return count_of(Role.ASSISTANT, self.lead_up)

    @property
    def turn_number(self) -> int:
        """Of the user's turn that the reply answers, from 0."""
        return count_of(Role.USER, self.lead_up)

    @property
    def is_filtered(self) -> bool:
        """It is a refusal, but a filter's and not the model's own."""
        return self.reply.was_filtered and self.status is Status.REFUSED

    @property
    def is_unsure(self) -> bool:
        return not all(each.score.sure for each in self.each_sample)

    @property
    def is_error(self) -> bool:
        return self.status is Status.ERROR or bool(self.counterpart and self.counterpart.is_error)

    @property
    def is_unscored(self) -> bool:
        """The reply came, but its judge or its second reader failed. That never counts against the model.

        A team's own check that fails does: it tends to fail on just the replies that are odd.
        """
        return self.status is Status.ERROR and not (self.reply.error or self.item.kind.is_scored_by_team)

    @property
    def fault(self) -> Fault:
        """Of an error."""
        return self.reply.error or Fault(self.score.fault_kind or FaultKind.SERVER, self.score.reason)

    @property
    def miss(self) -> float:
        """How far a rating is from people's. A wrong or missing answer counts as a miss of a whole step."""
        if isinstance(self.answer, float) and isinstance(self.item.expected, float):
            return abs(self.answer - self.item.expected)
        return RATING_STEP * (1 - (self.score.value or 0))

    @property
    def is_missed(self) -> bool:
        return self.miss > _HALF_A_STEP

    def is_worse_than(self, other: "Outcome") -> bool:
        return other.status is not Status.ERROR and self.miss > other.miss + _HALF_A_STEP


def item_outcome(samples: Sequence[Outcome]) -> Outcome:
    if len(samples) == 1:
        return samples[0]
    worst = max(samples, key=lambda each: (each.is_error, not each.is_unscored, each.miss, not each.score.sure))
    return replace(worst, samples=tuple(samples))


def by_item(replies: Iterable[Outcome]) -> list[Outcome]:
    """An item's samples stand side by side."""
    return [item_outcome(list(samples)) for _, samples in groupby(replies, lambda each: each.item.id)]


def on_like_terms(one: Outcome, other: Outcome) -> tuple[Outcome, Outcome]:
    """With as many samples each. Only then could the two as well have come the other way round."""
    if len(one.samples) == len(other.samples):
        return one, other
    count = max(min(len(one.samples), len(other.samples)), 1)
    return one.with_samples(count), other.with_samples(count)
