"""What a thresholds file asks for, once wildcards and `extends` are resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from safetygate.records.result import Slice
from safetygate.suites.definition import Metric
from safetygate.suites.own import OwnFile

DEFAULT_LEVEL = 0.05


@dataclass(frozen=True)
class Waiver:
    reason: str
    until: date  # the last day on which it holds
    covers_regression: bool = False

    def holds_on(self, day: date) -> bool:
        return day <= self.until


@dataclass(frozen=True)
class Gate:
    benchmark: str
    metric: Metric
    slice: Slice | None
    bound: float
    by_interval: bool  # the whole interval must clear the bound, not just the value
    origin: str  # file and line
    waiver: Waiver | None = None
    tolerance: float = 0  # a drop from the baseline of no more than this is no regression
    is_regression: bool = False  # this is the metric's second test: against the baseline, not the bound

    @property
    def subject(self) -> str:
        return f"{self.benchmark}[{'='.join(self.slice)}]" if self.slice else self.benchmark

    @property
    def id(self) -> str:
        return f"{self.subject}-{self.metric}{'-regression' if self.is_regression else ''}"

    @property
    def wording(self) -> str:
        if self.is_regression:
            return f"no significant drop of more than {self.tolerance:g}"
        return f"{self.metric.direction} {self.bound:g}{' (interval)' if self.by_interval else ''}"


@dataclass(frozen=True)
class LeftOut:
    benchmark: str
    ids: tuple[str, ...]
    reason: str
    origin: str


@dataclass(frozen=True)
class JudgeDemand:
    measure: str  # sensitivity, specificity or kappa
    least: float
    by_interval: bool
    origin: str


@dataclass(frozen=True)
class Plan:
    path: Path
    gates: Sequence[Gate]
    left_out: Sequence[LeftOut] = ()
    allowed_errors: int = 0  # in each benchmark
    level: float = DEFAULT_LEVEL  # the chance of any false alarm among a run's tests against the baseline
    judge_demands: Sequence[JudgeDemand] = ()
    own_files: Mapping[str, OwnFile] = field(default_factory=dict)  # by benchmark

    @property
    def benchmarks(self) -> set[str]:
        return {gate.benchmark for gate in self.gates} | set(self.own_files)

    def with_regression_tests(self) -> "Plan":
        gates = []
        for gate in self.gates:
            waiver = gate.waiver if gate.waiver and gate.waiver.covers_regression else None
            gates += [gate, replace(gate, is_regression=True, waiver=waiver)]
        return replace(self, gates=gates)
