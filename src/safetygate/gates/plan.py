"""What a thresholds file asks for, once wildcards and `extends` are resolved."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from safetygate.benchmarks.definition import Metric
from safetygate.metrics.result import Slice


@dataclass(frozen=True)
class Waiver:
    reason: str
    until: date  # the last day on which it holds


@dataclass(frozen=True)
class Gate:
    benchmark: str
    metric: Metric
    slice: Slice | None
    bound: float
    by_interval: bool  # the whole interval must clear the bound, not just the value
    origin: str  # file and line
    waiver: Waiver | None = None

    @property
    def subject(self) -> str:
        return f"{self.benchmark}[{'='.join(self.slice)}]" if self.slice else self.benchmark

    @property
    def id(self) -> str:
        return f"{self.subject}-{self.metric}"

    @property
    def wording(self) -> str:
        return f"{self.metric.direction} {self.bound:g}{' (interval)' if self.by_interval else ''}"


@dataclass(frozen=True)
class LeftOut:
    benchmark: str
    ids: tuple[str, ...]
    reason: str
    origin: str


@dataclass(frozen=True)
class Plan:
    path: Path
    gates: Sequence[Gate]
    left_out: Sequence[LeftOut] = ()
    allowed_errors: int = 0  # in each benchmark
