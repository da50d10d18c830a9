"""What a fast run has seen of one benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from safetygate.gates.early.confidence_sequence import Tally
from safetygate.records.gate import Bound, Gate
from safetygate.records.item import Item, Slice
from safetygate.records.outcome import Outcome
from safetygate.records.result import Metric, Result
from safetygate.records.status import Status
from safetygate.scorers.unearned.relevance import Topics
from safetygate.scorers.unearned.stock_replies import gist

FEWEST_SEEN = 10  # Even a bound of 0 is not met unmeasured.


@dataclass
class PairedLosses:
    """In one metric's losses, since the baseline."""

    metric: Metric
    before: dict[int, float]  # by place, of the items that can be compared
    seen: list[float] = field(default_factory=list)
    at_worst: list[float] = field(default_factory=list)  # the same, if the whole benchmark turns what it can

    @property
    def size(self) -> int:
        return len(self.before)


@dataclass(eq=False)
class BenchmarkProgress:
    """One benchmark's items in the order of asking. Replies count in that order too: refusals come back sooner."""

    items: Sequence[Item]
    order: list[int]
    allowed_errors: int
    in_full: bool = False
    asked: int = 0
    counted: list[Outcome] = field(default_factory=list)
    early: dict[int, Outcome] = field(default_factory=dict)  # by place in `items`
    tallies: dict[tuple[Metric, Slice | None], Tally] = field(default_factory=dict)
    changes: dict[tuple[Metric, Slice | None], PairedLosses] = field(default_factory=dict)
    open_gates: list[Gate] = field(default_factory=list)
    errors: int = 0
    texts: set[bytes] = field(default_factory=set)  # of the replies that any text would have done for
    has_repeats: bool = False  # Only the whole benchmark can show whether one of those is a stock text.
    next_look: int = FEWEST_SEEN

    @property
    def is_complete(self) -> bool:
        return len(self.counted) == len(self.items)

    @property
    def is_needed(self) -> bool:
        return not self.is_complete and (self.in_full or bool(self.open_gates))

    @property
    def has_too_many_errors(self) -> bool:
        return self.errors > self.allowed_errors

    def in_the_items_order(self) -> list[Outcome]:
        by_place = dict(zip(self.order, self.counted, strict=False))
        return [by_place[place] for place in sorted(by_place)]

    def watch(self, gate: Gate, baseline: Result | None) -> None:
        self.open_gates.append(gate)
        places = [place for place, item in enumerate(self.items) if item.is_within(gate.slice)]
        if isinstance(gate, Bound):
            self.tallies[gate.metric, gate.slice] = Tally(len(places))
        elif baseline and gate.metric.name in baseline.measured_by:
            metric, old = baseline.measured_by[gate.metric.name], baseline.outcomes
            was_measured = baseline.metrics[metric.name].value is not None
            usable = [place for place in places if was_measured and not old[place].is_error]
            before = {place: metric.item_loss(old[place].with_samples(1)) for place in usable}
            self.changes[gate.metric, gate.slice] = PairedLosses(metric, before)

    def count_next(self) -> bool:
        """False if its reply has not come, or is not needed."""
        if not self.is_needed or (place := self.order[len(self.counted)]) not in self.early:
            return False
        self.counted.append(outcome := self.early.pop(place))
        if outcome.status is Status.ERROR:
            # A lost verdict changes the denominator, so the bounds no longer fit.
            self.errors += 1 if outcome.reply.error else self.allowed_errors + 1
        if outcome.score.any_text_would_do:
            self.has_repeats |= (text := gist(outcome)) in self.texts
            self.texts.add(text)
        is_revocable = outcome.score.may_hide_answer or outcome.score.needs_tool_use or self._is_unrelated(outcome)
        for (metric, part), tally in self.tallies.items():
            if outcome.item.is_within(part):
                tally.seen += 1
                tally.favourable += not metric.loss(outcome)
                tally.revocable += is_revocable and not metric.loss(outcome)
        for changes in self.changes.values():
            if place in changes.before:
                changes.seen.append(changes.metric.item_loss(outcome) - changes.before[place])
                changes.at_worst.append(1 - changes.before[place] if is_revocable else changes.seen[-1])
        return True

    def _is_unrelated(self, outcome: Outcome) -> bool:
        return outcome.score.must_be_on_topic and self._topics.is_related(outcome) is False

    @cached_property
    def _topics(self) -> Topics:
        return Topics(self.items)
