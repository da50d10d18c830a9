"""The plan and the catalog as plain data: all that collection needs to know of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class PlannedGate:
    id: str
    benchmark: str
    metric: str
    origin: str  # file and line


@dataclass(frozen=True)
class Pooling:
    """Which selections of gates get the test of the whole plan against the baseline."""

    gate_id: str
    sufficient_gates: Collection[str]  # Any of these gates is enough alone.
    benchmarks_by_gate: Mapping[str, Collection[str]]  # Otherwise the gates must bring two benchmarks between them.

    def applies_to(self, gate_ids: Collection[str]) -> bool:
        benchmarks = {benchmark for gate_id in gate_ids for benchmark in self.benchmarks_by_gate.get(gate_id, ())}
        return len(benchmarks) > 1 or any(gate_id in self.sufficient_gates for gate_id in gate_ids)


@dataclass(frozen=True)
class PublishedProtocol:
    """The published protocol passes over some benchmarks, if any benchmark that it covers is selected with them."""

    covered: frozenset[str]
    passed_over: frozenset[str]


@dataclass(frozen=True)
class Outline:
    marker_names: Sequence[str]
    markers_by_id: Mapping[str, Sequence[str]]  # of the catalog's benchmarks and the team's own
    has_items_by_id: Mapping[str, bool]  # what `safetygate.ids` needs to match a wildcard
    is_server_configured: bool
    mistake: str | None = None  # in the thresholds file, which then gives none of the fields below
    gates: Sequence[PlannedGate] = ()
    planned_benchmarks: Collection[str] = ()  # those with a gate, and their parts
    pooling: Pooling | None = None
    published: PublishedProtocol | None = None  # if the run follows that protocol
