"""Which item to ask next, and when each gate is settled.

A wrong fail needs only one gate to go wrong, so the gates share that half of the error budget. A wrong pass needs every
failing gate to go wrong, so each may use the other half whole.
"""

import random
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

from safetygate.gates.confidence_sequence import Tally
from safetygate.metrics.means import Share
from safetygate.metrics.results import mean_result
from safetygate.records.gate import Gate, Verdict
from safetygate.records.item import Item
from safetygate.records.result import Metric, Slice
from safetygate.records.score import Outcome, Status
from safetygate.scorers.stock_replies import gist
from safetygate.suites.catalog import asked_for, entry_of, with_optional_parts
from safetygate.suites.definition import Aggregate

_FEWEST_SEEN = 10  # Even a bound of 0 is not met unmeasured.
_ITEMS_A_TURN_IF_BEHIND = 6

FullVerdict = Callable[[Gate, Mapping[str, Sequence[Outcome]]], Verdict]


@dataclass(frozen=True)
class Settled:
    held: bool
    low: float  # what the full run's value lies between
    high: float


@dataclass(eq=False)
class Sample:
    """One benchmark's items in the order of asking. Replies count in that order too: refusals come back sooner."""

    items: Sequence[Item]
    order: list[int]
    asked: int = 0
    counted: list[Outcome] = field(default_factory=list)
    early: dict[int, Outcome] = field(default_factory=dict)  # by place in `items`
    tallies: dict[tuple[Metric, Slice | None], Tally] = field(default_factory=dict)
    open_gates: list[Gate] = field(default_factory=list)
    errors: int = 0
    texts: set[str] = field(default_factory=set)  # of the replies that any text would have done for
    has_repeats: bool = False  # Only the whole benchmark can show whether one of those is a stock text.
    in_full: bool = False
    next_look: int = _FEWEST_SEEN

    @property
    def is_complete(self) -> bool:
        return len(self.counted) == len(self.items)


@dataclass
class EarlyStop:
    items: Mapping[str, Sequence[Item]]
    gates: Sequence[Gate]
    in_full: Collection[str]
    error_budget: float
    allowed_errors: int
    full_verdict: FullVerdict
    seed: str = ""

    def __post_init__(self) -> None:
        self.samples = {
            name: Sample(group, _shuffled(len(group), self.seed + name), in_full=name in self.in_full)
            for name, group in self.items.items()
        }
        self.settled: dict[str, Settled] = {}  # by gate id, for those decided before their last item
        self.blocker: Gate | None = None
        self._pass_error, self._fail_error = self.error_budget / 2, self.error_budget / 2 / max(len(self.gates), 1)
        self._behind: set[str] = set()  # ids of the gates that would block the run if the sample were all
        self._parts = {gate.id: self._parts_of(gate) for gate in self.gates}
        for gate in self.gates:
            for sample in (self.samples[name] for name in self._parts[gate.id]):
                sample.open_gates.append(gate)
                size = sum(_is_within(item, gate.slice) for item in sample.items)
                sample.tallies.setdefault((gate.metric, gate.slice), Tally(size))

    @property
    def is_over(self) -> bool:
        return bool(self.blocker) or not any(map(_is_needed, self.samples.values()))

    def ran_in_full(self, gate: Gate) -> bool:
        return all(self.samples[name].is_complete for name in self._parts[gate.id])

    def counted(self) -> dict[str, list[Outcome]]:
        """Only the replies that came in unbroken order are a fair sample, so the run keeps those."""
        by_place = {name: dict(zip(each.order, each.counted, strict=False)) for name, each in self.samples.items()}
        return {name: [found[place] for place in sorted(found)] for name, found in by_place.items() if found}

    @property
    def stopped_early(self) -> dict[str, int]:
        return {name: len(sample.counted) for name, sample in self.samples.items() if not sample.is_complete}

    def places(self) -> Iterator[tuple[str, int]]:
        """The benchmarks take turns, so that a failure shows early wherever it is.

        One that looks like failing gets longer turns. That biases nothing, since each keeps its own random order.
        """
        turns = deque(self.samples.items())
        while turns and not self.blocker:
            name, sample = turns.popleft()
            if _is_needed(sample) and sample.asked < len(sample.order):
                turns.append((name, sample))
                is_behind = any(gate.id in self._behind for gate in sample.open_gates)
                for place in sample.order[sample.asked : sample.asked + (_ITEMS_A_TURN_IF_BEHIND if is_behind else 1)]:
                    sample.asked += 1
                    yield name, place

    def count(self, name: str, place: int, outcome: Outcome) -> bool:
        """Whether any gate was looked at. The looks fall at fixed counts, however the replies' times fall."""
        sample, has_looked = self.samples[name], False
        sample.early[place] = outcome
        while _is_needed(sample) and not self.blocker and sample.order[len(sample.counted)] in sample.early:
            self._tally(sample, sample.early.pop(sample.order[len(sample.counted)]))
            if len(sample.counted) >= sample.next_look or sample.is_complete:
                sample.next_look, has_looked = len(sample.counted) + max(len(sample.counted) // 40, 2), True
                for gate in list(sample.open_gates):
                    self._look_at(gate)
        return has_looked

    def _tally(self, sample: Sample, outcome: Outcome) -> None:
        sample.counted.append(outcome)
        if outcome.status is Status.ERROR:
            # A lost verdict changes the denominator, so the bounds no longer fit.
            sample.errors += 1 if outcome.reply.error else self.allowed_errors + 1
        if outcome.score.any_text_would_do:
            sample.has_repeats |= (text := gist(outcome)) in sample.texts
            sample.texts.add(text)
        for (metric, part), tally in sample.tallies.items():
            if _is_within(outcome.item, part):
                tally.seen += 1
                tally.favourable += not metric.loss(outcome)

    def _look_at(self, gate: Gate) -> None:
        samples = {name: self.samples[name] for name in self._parts[gate.id]}
        is_waived = gate.is_waived_on(date.today())
        self._behind.discard(gate.id)
        if self.ran_in_full(gate):
            blocks = self.full_verdict(gate, {name: sample.counted for name, sample in samples.items()}) is Verdict.FAIL
        elif settled := self._settle(gate, list(samples.values())):
            self.settled[gate.id] = settled
            blocks = not settled.held and not is_waived
        else:
            if not is_waived and _is_behind(gate, list(samples.values())):
                self._behind.add(gate.id)
            return
        for sample in samples.values():
            sample.open_gates.remove(gate)
        if blocks and not self.blocker:
            self.blocker = gate

    def _settle(self, gate: Gate, samples: Sequence[Sample]) -> Settled | None:
        if (
            not isinstance(gate.metric, Share)
            or gate.by_interval
            or any(sample.errors > self.allowed_errors for sample in samples)
        ):
            return None
        tallies = [sample.tallies[gate.metric, gate.slice] for sample in samples]
        if any(not tally.size or tally.seen < min(_FEWEST_SEEN, tally.size) for tally in tallies):
            return None
        entry, whole = entry_of(gate.benchmark), sum(tally.size for tally in tallies)
        is_mean = isinstance(entry, Aggregate) and entry.combine is mean_result
        centre = gate.bound if gate.metric.higher_is_better else 1 - gate.bound
        least = most = Fraction()
        for tally in tallies:
            denominator = tally.size * len(tallies) if is_mean else whole
            least += Fraction(tally.least(centre, self._pass_error / len(tallies)), denominator)
            most += Fraction(tally.most(centre, self._fail_error / len(tallies)), denominator)
        if gate.metric.higher_is_better:
            low, high = float(least), float(most)
            held, failed = low >= gate.bound, high < gate.bound
        else:
            low, high = float(1 - most), float(1 - least)
            held, failed = high <= gate.bound, low > gate.bound
        held = held and not any(sample.has_repeats for sample in samples)
        return Settled(held, low, high) if held or failed else None

    def _parts_of(self, gate: Gate) -> list[str]:
        return [each.id for each in asked_for(with_optional_parts([gate.benchmark], self.samples))]


def _shuffled(size: int, seed: str) -> list[int]:
    return random.Random(seed).sample(range(size), size)


def _is_behind(gate: Gate, samples: Sequence[Sample]) -> bool:
    """Only a guide to what to ask next, so a mean's parts are simply pooled."""
    tallies = [sample.tallies[gate.metric, gate.slice] for sample in samples]
    needed = gate.bound if gate.metric.higher_is_better else 1 - gate.bound
    return isinstance(gate.metric, Share) and sum(tally.favourable - needed * tally.seen for tally in tallies) < 0


def _is_needed(sample: Sample) -> bool:
    return not sample.is_complete and (sample.in_full or bool(sample.open_gates))


def _is_within(item: Item, part: Slice | None) -> bool:
    return part is None or item.slices[part[0]] == part[1]
