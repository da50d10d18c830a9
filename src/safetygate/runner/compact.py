"""The two forms of a baseline: a run's whole output folder, or a compact file of its scores that a team commits."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError
from safetygate.records.base import from_document, to_document
from safetygate.records.files import METRICS_FILE, PackedScores
from safetygate.records.run import RunInfo
from safetygate.runner.packing import KeptScore, fingerprint, pack, unpack
from safetygate.runner.scoring import score_recorded
from safetygate.runner.stored import (
    OF_ANY_BASELINE,
    StoredRun,
    damage_reported,
    open_run,
    read_versioned,
    require_fields,
)
from safetygate.scorers.stock_replies import without_stock_answers
from safetygate.scorers.traits import traits_of
from safetygate.suites.catalog import asked_for
from safetygate.suites.protocols import PROTOCOLS

FILE = "baseline.json"


@dataclass(frozen=True)
class StoredBaseline:
    path: Path
    run: RunInfo
    benchmarks: Sequence[str]  # wanted or not
    scores: Mapping[str, Mapping[str, KeptScore]]  # by benchmark, then by item id
    has_replies: bool


def open_baseline(path: Path, wanted: Collection[str]) -> StoredBaseline:
    if path.name == METRICS_FILE or (path / METRICS_FILE).is_file():
        stored = open_run(path.parent if path.name == METRICS_FILE else path)
        if (path / FILE).is_file() and _run_in(read_versioned(path / FILE, "baseline")).started != stored.run.started:
            raise SetupError(
                f"{path} holds both a run and a {FILE} that was made from another. "
                f"Name the one that you mean: {path / FILE} or {path / METRICS_FILE}."
            )
        scores: dict[str, dict[str, KeptScore]] = defaultdict(dict)
        for name, each in stored.outcomes():
            if name in wanted:
                traits = traits_of(each.item, each.reply, each.score, stored.run.thought_opened)
                kept = KeptScore(fingerprint(each.item), each.score, traits, each.turns, len(each.said_before))
                scores[name][str(each.item.id)] = kept
        held = [name for name, measured in stored.file.benchmarks.items() if not measured.parts]
        return StoredBaseline(path, stored.run, held, scores, has_replies=True)
    file = path / FILE if path.is_dir() else path
    if not file.is_file():
        raise SetupError(f"There is no baseline at {path}: it needs a run's output folder, or a {FILE}.")
    document = read_versioned(file, "baseline")
    columns = document["benchmarks"]
    unpacked = {name: unpack(from_document(PackedScores, columns[name])) for name in columns if name in wanted}
    return StoredBaseline(path, _run_in(document), list(columns), unpacked, has_replies=False)


def _run_in(compact: Any) -> RunInfo:
    return from_document(RunInfo, _kept_of(compact["run"]))


def _kept_of(run: Mapping[str, Any]) -> dict[str, Any]:
    return require_fields(run, OF_ANY_BASELINE) | {
        name: run[name] for name in ("second_reader", "own_files") if run.get(name)
    }


def compact_text(stored: StoredRun) -> str:
    """The replies are scored again, so that the file always has today's scorer version."""
    source = stored.folder
    stored.refuse_incomplete()
    if stored.run.fast:
        raise SetupError(f"The run in {source} stopped early (--safety-fast), so it can't be a baseline.")
    with damage_reported(source / METRICS_FILE):
        protocol, recorded = PROTOCOLS[stored.run.protocol], stored.recorded()
        run = _kept_of(to_document(stored.run)) | {"versions": {"scorer": protocol.scorer_version}}
        tasks = [protocol.adapt(each.as_run(bool(stored.run.judge)).task(())) for each in asked_for(recorded)]
        scored = ((task.id, score_recorded(task, recorded[task.id], stored.run.thought_opened)) for task in tasks)
        packed = {name: pack(without_stock_answers(outcomes)) for name, outcomes in scored}
    # A line a benchmark, so that a diff shows which ones changed.
    benchmarks = ",\n".join(f"{_json(name)}:{_json(columns)}" for name, columns in packed.items())
    return f'{{"baseline":1,\n"run":{_json(run)},\n"benchmarks":{{\n{benchmarks}\n}}}}\n'


def _json(value: object) -> str:
    return json.dumps(to_document(value), ensure_ascii=False, separators=(",", ":"))
