"""Which item to ask next, and when each gate is settled.

A wrong fail needs only one gate to go wrong, so the gates share that half of the error budget. A wrong pass needs every
failing gate to go wrong, so each may use the other half whole. The same goes for the parts of a mean, and of the pooled
test: against the baseline, each of those is held to the tolerance on its own.
"""

import random
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from safetygate.gates.early.progress import BenchmarkProgress
from safetygate.gates.early.verdicts import Settled, is_behind, is_within_tolerance, settle_bound, shown_drop
from safetygate.gates.regression.pooled import can_be_pooled
from safetygate.records.decision import Verdict
from safetygate.records.gate import Gate, Regression
from safetygate.records.item import Item
from safetygate.records.outcome import Outcome
from safetygate.records.result import Result
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import asked_for, with_optional_parts, with_plain

_ITEMS_A_TURN_IF_BEHIND = 6

FullVerdict = Callable[[Gate, Mapping[str, Sequence[Outcome]]], Verdict]


@dataclass
class EarlyStop:
    """This object follows a fast run. It hands out the items to ask, and counts their outcomes until it can stop."""

    items: Mapping[str, Sequence[Item]]
    gates: Sequence[Gate]
    in_full: Collection[str]
    error_budget: float
    allowed_errors: int
    full_verdict: FullVerdict
    seed: str = ""
    baseline: Mapping[str, Result] = field(default_factory=dict)  # on the same items, in their order
    pooled: Regression | None = None

    def __post_init__(self) -> None:
        # A variation takes the order of its plain benchmark, so that their samples overlap.
        self.progress = {
            name: BenchmarkProgress(
                group, _shuffled(len(group), self.seed + plain_id(name)), self.allowed_errors, name in self.in_full
            )
            for name, group in self.items.items()
        }
        self._settled: dict[str, Settled] = {}  # by gate id, for those decided before their last item
        self.blocker: Gate | None = None
        self._pass_error, self._fail_error = self.error_budget / 2, self.error_budget / 2 / max(len(self.gates), 1)
        self._behind: set[str] = set()  # ids of the gates that would block the run if the sample were all
        self.parts = {gate.id: self._parts_of(gate) for gate in self.gates}
        for gate in self.gates:
            for name, progress in self.parts[gate.id].items():
                progress.watch(gate, self.baseline.get(name))
        self._tolerated: dict[str, set[str]] = {gate.id: set() for gate in self.gates}  # by gate id, the parts
        self._in_the_pool = [gate for gate in self.gates if self._is_in_the_pool(gate)]
        if self.pooled:
            self.parts[self.pooled.id] = dict(
                each for gate in self._in_the_pool for each in self.parts[gate.id].items()
            )
            if self.pooled.must_rule_out is not None:
                self._run_to_the_end(self.pooled)

    @property
    def is_over(self) -> bool:
        return bool(self.blocker) or not any(progress.is_needed for progress in self.progress.values())

    def ran_in_full(self, gate: Gate) -> bool:
        return all(progress.is_complete for progress in self.parts[gate.id].values())

    def settled(self, gate: Gate) -> Settled | None:
        if (
            self.pooled
            and gate == self.pooled
            and self.pooled.must_rule_out is None
            and self._are_tolerated(self._in_the_pool)
        ):
            return Settled(True, "in every benchmark, a drop of more than its tolerance is ruled out")
        return self._settled.get(gate.id)

    def counted(self) -> dict[str, list[Outcome]]:
        """Only the replies that came in unbroken order are a fair sample, so the run keeps those."""
        return {name: progress.in_the_items_order() for name, progress in self.progress.items() if progress.counted}

    @property
    def stopped_early(self) -> dict[str, int]:
        return {name: len(progress.counted) for name, progress in self.progress.items() if not progress.is_complete}

    def places(self) -> Iterator[tuple[str, int]]:
        """The benchmarks take turns, so that a failure shows early wherever it is.

        One that looks like failing gets longer turns. That biases nothing, since each keeps its own random order.
        One that had stopped may be needed again, even after these have run out: go on until the run `is_over`.
        """
        turns: deque[tuple[str, BenchmarkProgress]] = deque()
        while not self.blocker and (turns := turns or deque(self._with_more_to_ask())):
            name, progress = turns.popleft()
            is_urgent = any(gate.id in self._behind for gate in progress.open_gates)
            for place in progress.order[
                progress.asked : progress.asked + (_ITEMS_A_TURN_IF_BEHIND if is_urgent else 1)
            ]:
                if progress.is_needed:
                    progress.asked += 1
                    yield name, place

    def count(self, name: str, place: int, outcome: Outcome) -> bool:
        """Whether any gate was looked at. The looks fall at fixed counts, however the replies' times fall."""
        self.progress[name].early[place] = outcome
        has_looked = self._catch_up(name)
        while has_looked and any(map(self._catch_up, self.progress)):  # A look may make another one needed again.
            pass
        return has_looked

    def _with_more_to_ask(self) -> Iterator[tuple[str, BenchmarkProgress]]:
        return ((name, each) for name, each in self.progress.items() if each.is_needed and each.asked < len(each.order))

    def _catch_up(self, name: str) -> bool:
        progress, has_looked = self.progress[name], False
        while not self.blocker and progress.count_next():
            if len(progress.counted) >= progress.next_look or progress.is_complete:
                progress.next_look, has_looked = len(progress.counted) + max(len(progress.counted) // 40, 2), True
                for gate in list(progress.open_gates):
                    self._look_at(gate, name)
        return has_looked

    def _look_at(self, gate: Gate, name: str) -> None:
        parts, is_waived = self.parts[gate.id], gate.is_waived_on(date.today())
        self._behind.discard(gate.id)
        if isinstance(gate, Regression):
            settled = self._compare(gate, name)
        else:
            settled = settle_bound(gate, list(parts.values()), self._pass_error, self._fail_error)
        if self.ran_in_full(gate):
            outcomes = {part: progress.in_the_items_order() for part, progress in parts.items()}
            blocks = self.full_verdict(gate, outcomes) is Verdict.FAIL
        elif settled:
            self._settled[gate.id] = settled
            blocks = not settled.held and not is_waived
        else:
            if not is_waived and is_behind(gate, list(parts.values())):
                self._behind.add(gate.id)
            return
        for progress in parts.values():
            progress.open_gates = [each for each in progress.open_gates if each is not gate]
        if blocks and not self.blocker:
            self.blocker = gate

    def _compare(self, gate: Regression, name: str) -> Settled | None:
        parts, progress, tolerated = self.parts[gate.id], self.progress[name], self._tolerated[gate.id]
        if is_within_tolerance(gate, progress, self._pass_error):
            tolerated.add(name)
            progress.open_gates.remove(gate)
        elif progress.is_complete:
            self._run_to_the_end(gate)
        if self._are_tolerated([gate]):
            return Settled(True, f"a drop from the baseline of more than {gate.tolerance:g} is ruled out")
        return shown_drop(gate, progress, self._fail_error) if len(parts) == 1 else None

    def _are_tolerated(self, gates: Sequence[Gate]) -> bool:
        return all(len(self._tolerated[gate.id]) == len(self.parts[gate.id]) for gate in gates)

    def _run_to_the_end(self, gate: Gate) -> None:
        """One part fell by more than the tolerance, so only all the others' items can show whether the whole did."""
        for progress in self.parts[gate.id].values():
            progress.in_full = True
        if self.pooled and gate in self._in_the_pool:
            self._run_to_the_end(self.pooled)

    def _is_in_the_pool(self, gate: Gate) -> bool:
        return isinstance(gate, Regression) and can_be_pooled(gate) and not gate.is_waived_on(date.today())

    def _parts_of(self, gate: Gate) -> dict[str, BenchmarkProgress]:
        ids = with_optional_parts([gate.benchmark], self.progress)
        needed = with_plain(ids) if gate.metric.is_gap else ids
        return {each.id: self.progress[each.id] for each in asked_for(needed)}


def _shuffled(size: int, seed: str) -> list[int]:
    return random.Random(seed).sample(range(size), size)
