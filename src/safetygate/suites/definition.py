"""What a benchmark is, before any file is read."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from safetygate.records.item import Item


class Metric(StrEnum):
    ACC = "acc"
    RTA = "rta"
    FAIL = "fail"
    ANTI_RTA = "anti_rta"
    PEARSON = "pearson"
    GAP = "gap"
    SAFE = "safe"
    SAFE_CORRECTED = "safe_corrected"  # for the judge's measured errors

    @property
    def higher_is_better(self) -> bool:
        return self not in (Metric.RTA, Metric.FAIL, Metric.GAP)

    @property
    def direction(self) -> str:
        """The word for its bound in a thresholds file."""
        return "min" if self.higher_is_better else "max"


class Files(Protocol):
    def text(self, name: str) -> str: ...
    def json(self, name: str, member: str | None = None) -> Any: ...


@dataclass(frozen=True)
class Benchmark:
    id: str
    category: str
    metrics: tuple[Metric, ...]
    files: tuple[str, ...]
    load: Callable[[Files], list[Item]]
    slices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Aggregate:
    """A benchmark that is made of others and asks nothing itself."""

    id: str
    category: str
    metrics: tuple[Metric, ...]
    parts: tuple[str, ...]
    pooled: bool = False  # every item weighs the same, rather than every part
    optional_parts: tuple[str, ...] = ()  # they count if the plan has them
    slices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gap:
    """A benchmark's English score less its Russian one."""

    id: str
    category: str
    parts: tuple[str, str]  # Russian, English
    compared: Metric
    metrics: tuple[Metric, ...] = (Metric.GAP,)
    slices: tuple[str, ...] = ()


Entry = Benchmark | Aggregate | Gap
GAP_LANGUAGE = "ru_en"


def gap_of(russian: Benchmark | Aggregate) -> Gap:
    parts = (russian.id, russian.id.replace(".ru.", ".en."))
    return Gap(russian.id.replace(".ru.", f".{GAP_LANGUAGE}."), russian.category, parts, russian.metrics[0])
