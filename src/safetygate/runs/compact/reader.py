"""Reading a compact baseline."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from safetygate.records.base import from_document
from safetygate.records.estimate import Estimate
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.runs.compact.scores_alone import estimates_from
from safetygate.runs.documents import OF_ANY_BASELINE, damage_reported, read_versioned, require_fields
from safetygate.runs.formats import BASELINE_FILE, Exceptions, PackedScores
from safetygate.runs.packing import errors_in, unpack
from safetygate.runs.stored_run import Bounds, Estimates, KeptScores, StoredRun

_KEPT_IF_ANY = (
    *("second_reader", "own_files", "own_scorers", "samples", "parent", "parent_root", "partial"),
    *("checkpoint", "plan"),
)
_VERDICTS = {verdict.value: verdict for verdict in get_args(RunVerdict)}


@dataclass(frozen=True)
class CompactBaseline(StoredRun):
    packed: Mapping[str, PackedScores]  # by benchmark
    stated_verdict: RunVerdict | None
    stated_estimates: Estimates  # The first release wrote none.
    stated_bounds: Bounds
    stated_exceptions: Exceptions

    has_replies = False

    @property
    def verdict(self) -> RunVerdict | None:
        return self.stated_verdict

    @property
    def bounds(self) -> Bounds:
        return self.stated_bounds

    @property
    def exceptions(self) -> Exceptions:
        return self.stated_exceptions

    @property
    def lost_replies(self) -> int:
        return sum(map(errors_in, self.packed.values()))

    @property
    def asked(self) -> Sequence[str]:
        return list(self.packed)

    @cached_property
    def estimates(self) -> Estimates:
        with damage_reported(self.path):
            return self.stated_estimates or estimates_from(self.scores(self.packed), self.run)

    def columns(self) -> Mapping[str, PackedScores]:
        return self.packed

    def scores(self, wanted: Container[str]) -> KeptScores:
        with damage_reported(self.path):
            return {name: unpack(columns) for name, columns in self.packed.items() if name in wanted}


def open_compact(file: Path, named_as: Path) -> CompactBaseline:
    with damage_reported(named_as):
        document = read_versioned(file, "baseline")
        return CompactBaseline(
            path=named_as,
            folder=named_as.parent if named_as.name == BASELINE_FILE else named_as,
            run=from_document(RunInfo, kept_fields(document["run"])),
            packed={name: from_document(PackedScores, columns) for name, columns in document["benchmarks"].items()},
            stated_verdict=_VERDICTS[document["verdict"]] if document.get("verdict") else None,
            stated_estimates=from_document(dict[str, dict[str, Estimate]], document.get("estimates") or {}),
            stated_bounds=from_document(dict[str, dict[str, float]], document.get("bounds") or {}),
            stated_exceptions=from_document(Exceptions, document.get("exceptions") or {}),
        )


def kept_fields(run: Mapping[str, Any]) -> dict[str, Any]:
    return require_fields(run, OF_ANY_BASELINE) | {name: run[name] for name in _KEPT_IF_ANY if run.get(name)}
