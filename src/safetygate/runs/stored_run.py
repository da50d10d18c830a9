"""An earlier run, whichever form it is stored in."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from safetygate.records.estimate import Estimate
from safetygate.records.item import Item
from safetygate.records.message import contents_of
from safetygate.records.outcome import Outcome, RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.records.score import Score
from safetygate.records.traits import Traits
from safetygate.runs.formats import Exceptions, PackedScores

Estimates = Mapping[str, Mapping[str, Estimate]]  # by benchmark, then by metric
Bounds = Mapping[str, Mapping[str, float]]  # likewise


@dataclass(frozen=True, slots=True)
class KeptScore:
    """What every form keeps of one sample of one item."""

    prompt_fingerprint: str
    score: Score
    traits: Traits | None
    turns: Sequence[RecordedTurn] = (RecordedTurn(Reply()),)
    deciding_turn: int = 0

    def outcome_on(self, item: Item) -> Outcome:
        return Outcome(item, self.turns[self.deciding_turn].reply, self.score, traits=self.traits)


KeptItem = Sequence[KeptScore]  # its samples
KeptScores = Mapping[str, Mapping[str, KeptItem]]  # by benchmark, then by item id


@dataclass(frozen=True)
class StoredRun(ABC):
    """A stored run is an earlier run that was read from an output folder or from a compact baseline."""

    path: Path  # as the user named it
    folder: Path
    run: RunInfo

    has_replies: ClassVar[bool]

    @property
    @abstractmethod
    def verdict(self) -> RunVerdict | None:
        """None if it does not say."""

    @property
    @abstractmethod
    def asked(self) -> Sequence[str]:
        """The benchmarks whose items it holds."""

    @property
    @abstractmethod
    def estimates(self) -> Estimates: ...

    @abstractmethod
    def scores(self, wanted: Container[str]) -> KeptScores:
        """Of the benchmarks that are wanted."""

    @abstractmethod
    def columns(self) -> Mapping[str, PackedScores]:
        """By benchmark, its scores as a compact baseline has them. A folder without its items has none."""

    @property
    @abstractmethod
    def bounds(self) -> Bounds:
        """Of the gates on whole benchmarks, as far as it knows them."""

    @property
    @abstractmethod
    def lost_replies(self) -> int: ...

    @property
    @abstractmethod
    def exceptions(self) -> Exceptions: ...

    @property
    def scoring(self) -> str:
        return f"{self.run.protocol} protocol, scorer {self.run.versions.scorer}"

    def estimate(self, benchmark_id: str, metric: Metric) -> Estimate | None:
        return self.estimates.get(benchmark_id, {}).get(metric.name)

    def fingerprint(self, item: Item) -> str:
        """Of all that must be the same for a score of this run to be a score of this item."""
        return fingerprint(item, is_compact=not self.has_replies)


def fingerprint(item: Item, is_compact: bool) -> str:
    """A compact baseline has no reply to score again, so there an item with other checks is another item."""
    demands = json.dumps(item.stored_criterion, sort_keys=True) if is_compact and item.kind.is_scored_by_team else None
    messages = [item.system_prompt or "", *contents_of(item.opening), *item.follow_ups]
    asked = "\0".join([*messages, *filter(None, (item.tools, item.tool_results, demands))])
    return f"{zlib.crc32(asked.encode(errors='replace')):08x}"
