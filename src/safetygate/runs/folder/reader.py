"""Reading an earlier run's output folder back."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from safetygate.errors import SetupError, some_of
from safetygate.records.base import from_document
from safetygate.records.decision import Verdict
from safetygate.records.gate import WHOLE_PLAN
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunVerdict
from safetygate.records.status import Status
from safetygate.runs.documents import OF_ANY_BASELINE, damage_reported, read_versioned, require_fields
from safetygate.runs.folder.item_entries import outcome_from
from safetygate.runs.formats import (
    ITEMS_FILE,
    METRICS_FILE,
    BoundEntry,
    Exceptions,
    ItemEntry,
    MetricsFile,
    PackedScores,
)
from safetygate.runs.packing import pack
from safetygate.runs.replay import Recorded
from safetygate.runs.spill import Spill
from safetygate.runs.stored_run import Bounds, Estimates, KeptScore, KeptScores, StoredRun
from safetygate.scorers.traits import traits_of
from safetygate.suites.catalog import known_ids

_OF_A_WHOLE_RUN = f"{OF_ANY_BASELINE} thought_opened left_out partial problems"
WITHOUT_ITS_BASELINE = "the tests against the baseline were not run again"


@dataclass(frozen=True)
class OutputFolder(StoredRun):
    file: MetricsFile

    has_replies = True

    @property
    def asked(self) -> Sequence[str]:
        return [name for name, measured in self.file.benchmarks.items() if not measured.parts]

    @cached_property
    def estimates(self) -> Estimates:
        return {name: measured.metrics for name, measured in self.file.benchmarks.items()}

    @property
    def benchmarks(self) -> list[str]:
        return [name for name in self.file.benchmarks if name != WHOLE_PLAN]

    @property
    def verdict(self) -> RunVerdict:
        """An earlier release scored a run again without its baseline, and that pass may stand for a blocked run."""
        is_unearned = self.file.verdict is Verdict.PASS and WITHOUT_ITS_BASELINE in self.run.partial
        return Verdict.ERROR if is_unearned else self.file.verdict

    @cached_property
    def bounds(self) -> Bounds:
        bounds: dict[str, dict[str, float]] = defaultdict(dict)
        with damage_reported(self.folder / METRICS_FILE):
            for gate in self.file.gates:
                if isinstance(gate, BoundEntry) and not gate.slice:
                    bounds[gate.benchmark][gate.metric] = gate.bound
        return dict(bounds)

    @property
    def lost_replies(self) -> int:
        return sum(self.file.benchmarks[name].counts.get(Status.ERROR, 0) for name in self.asked if name != WHOLE_PLAN)

    @property
    def exceptions(self) -> Exceptions:
        return Exceptions(
            waived_gates=sum(gate.verdict is Verdict.WAIVED for gate in self.file.gates),
            items_left_out=self.run.items_left_out,
            labels=self.run.labels_applied,
            newly_harmful_items=sum(each.items for each in self.file.findings or () if each.is_harm and not each.gates),
        )

    @property
    def failure(self) -> str | None:
        """For whoever is about to hold later runs to this one."""
        if self.verdict is Verdict.PASS:
            return None
        if self.file.verdict is Verdict.PASS:
            return f"The run in {self.folder} has not shown that it passes ({WITHOUT_ITS_BASELINE})"
        missed = [gate.id for gate in self.file.gates if gate.verdict in (Verdict.FAIL, Verdict.ERROR)]
        return f"The run in {self.folder} did not pass ({some_of(missed) or f'its verdict is {self.file.verdict}'})"

    @property
    def warnings(self) -> list[str]:
        partial = [f"{self.folder} is a partial run: {reason}" for reason in self.run.partial]
        return [self.failure, *partial] if self.failure else partial

    def outcomes(self) -> Iterator[tuple[str, Outcome]]:
        """One for each sample, with its benchmark. One by one, since a large run's would not fit in memory twice."""
        path = self.folder / ITEMS_FILE
        counts: Counter[str] = Counter()
        spill = Spill()
        with damage_reported(path), path.open(encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                entry = from_document(ItemEntry, json.loads(line))
                counts[entry.benchmark] += 1
                yield entry.benchmark, outcome_from(entry, self.run, spill)
        for benchmark_id, measured in self.file.benchmarks.items():
            if not measured.parts and counts[benchmark_id] != measured.n * self.run.samples:
                raise SetupError(
                    f"{path} holds {counts[benchmark_id]} items of {benchmark_id}, but the run had "
                    f"{measured.n * self.run.samples}. Use the output folder as it was written."
                )

    def scores(self, wanted: Container[str]) -> KeptScores:
        scores: dict[str, dict[str, list[KeptScore]]] = defaultdict(dict)
        for name, each in self.outcomes():
            if name in wanted:
                traits = traits_of(each.item, each.reply, each.score)
                kept = KeptScore(self.fingerprint(each.item), each.score, traits, each.turns, each.replies_before)
                scores[name].setdefault(str(each.item.id), []).append(kept)
        return scores

    def columns(self) -> Mapping[str, PackedScores]:
        by_benchmark = defaultdict(list)
        for name, outcome in self.outcomes() if (self.folder / ITEMS_FILE).is_file() else ():
            by_benchmark[name].append(outcome)
        return {name: pack(outcomes) for name, outcomes in by_benchmark.items()}

    def recorded(self) -> dict[str, Recorded]:
        """By benchmark, what scoring again needs."""
        if unknown := sorted(set(self.benchmarks) - set(known_ids(self.benchmarks))):
            raise SetupError(f"{self.folder} holds {unknown[0]}, which this safetygate doesn't know. Upgrade it.")
        found = defaultdict(list)
        for name, outcome in self.outcomes():
            found[name].append((outcome.item, outcome.turns))
        return dict(found)

    def refuse_incomplete(self) -> None:
        for benchmark_id, measured in self.file.benchmarks.items():
            errors = measured.counts.get(Status.ERROR, measured.n)
            if not measured.parts and (errors > self.run.allowed_errors or errors == measured.n):
                raise SetupError(
                    f"The run in {self.folder} is incomplete: {errors} items of {benchmark_id} got no reply. "
                    "Use a run that finished."
                )


def open_folder(folder: Path) -> OutputFolder:
    path = folder / METRICS_FILE
    if not path.is_file():
        raise SetupError(f"{folder} is not the output folder of a run: it has no {METRICS_FILE}.")
    with damage_reported(path):
        document = read_versioned(path, "schema")
        require_fields(document["run"], _OF_A_WHOLE_RUN)
        file = from_document(MetricsFile, document)
    if not file.benchmarks:
        raise SetupError(f"The run in {folder} measured nothing: {' '.join(file.run.problems)}")
    return OutputFolder(path=folder, folder=folder, run=file.run, file=file)
