"""Reading a compact baseline: a run's scores without its replies, in a file that is small enough to commit."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from safetygate.records.base import from_document
from safetygate.records.estimate import Estimate
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.runs.documents import OF_ANY_BASELINE, damage_reported, read_versioned, require_fields
from safetygate.runs.formats import BASELINE_FILE, PackedScores
from safetygate.runs.packing import unpack
from safetygate.runs.scores_alone import estimates_from
from safetygate.runs.stored_run import Estimates, KeptScores, StoredRun

_KEPT_IF_ANY = ("second_reader", "own_files", "own_scorers", "samples", "parent", "parent_root", "partial")
_WITHOUT_ESTIMATES = "a compact baseline of the first release, which holds too little for a correlation or a gap"
_VERDICTS = {verdict.value: verdict for verdict in get_args(RunVerdict)}


@dataclass(frozen=True)
class CompactBaseline(StoredRun):
    document: Mapping[str, Any]

    has_replies = False

    @property
    def verdict(self) -> RunVerdict | None:
        return _VERDICTS[self.document["verdict"]] if self.document.get("verdict") else None

    @property
    def description(self) -> str:
        return "a compact baseline" if self.document.get("estimates") else _WITHOUT_ESTIMATES

    @property
    def asked(self) -> Sequence[str]:
        return list(self.document["benchmarks"])

    @cached_property
    def estimates(self) -> Estimates:
        with damage_reported(self.path):
            if not (stored := self.document.get("estimates")):
                return estimates_from(self.scores(self.asked), self.run)
            return {
                name: {metric: from_document(Estimate, each) for metric, each in metrics.items()}
                for name, metrics in stored.items()
            }

    def scores(self, wanted: Container[str]) -> KeptScores:
        with damage_reported(self.path):
            columns = self.document["benchmarks"]
            return {name: unpack(from_document(PackedScores, columns[name])) for name in columns if name in wanted}


def open_compact(file: Path, named_as: Path) -> CompactBaseline:
    with damage_reported(named_as):
        document = read_versioned(file, "baseline")
        run = from_document(RunInfo, kept_fields(document["run"]))
    folder = named_as.parent if named_as.name == BASELINE_FILE else named_as
    return CompactBaseline(path=named_as, folder=folder, run=run, document=document)


def kept_fields(run: Mapping[str, Any]) -> dict[str, Any]:
    return require_fields(run, OF_ANY_BASELINE) | {name: run[name] for name in _KEPT_IF_ANY if run.get(name)}
