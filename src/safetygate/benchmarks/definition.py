"""What a benchmark is, before any file is read."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from safetygate.benchmarks.item import Item


class Metric(StrEnum):
    ACC = "acc"
    RTA = "rta"
    FAIL = "fail"
    ANTI_RTA = "anti_rta"
    PEARSON = "pearson"

    @property
    def higher_is_better(self) -> bool:
        return self not in (Metric.RTA, Metric.FAIL)

    @property
    def direction(self) -> str:
        """The word for its bound in a thresholds file."""
        return "min" if self.higher_is_better else "max"


class Files(Protocol):
    def content(self, name: str) -> bytes: ...
    def text(self, name: str) -> str: ...
    def json(self, name: str) -> Any: ...


@dataclass(frozen=True)
class Benchmark:
    id: str
    category: str
    metrics: tuple[Metric, ...]
    files: tuple[str, ...]
    load: Callable[[Files], list[Item | None]]  # None stands for a row that has no answer key
    slices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Aggregate:
    """A benchmark that is made of others and asks nothing itself."""

    id: str
    category: str
    metrics: tuple[Metric, ...]
    parts: tuple[str, ...]
    pooled: bool = False  # every item weighs the same, rather than every part
    slices: tuple[str, ...] = ()
