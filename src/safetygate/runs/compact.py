"""The two forms of a baseline: a run's whole output folder, or a compact file of its scores that a team commits."""

import json
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from safetygate.errors import SetupError
from safetygate.records.base import from_document, to_document
from safetygate.records.estimate import Estimate
from safetygate.records.item import Kind
from safetygate.records.run import RunInfo, RunVerdict
from safetygate.records.score import Outcome
from safetygate.records.secrets import digest_of
from safetygate.records.task import Task
from safetygate.runs.formats import METRICS_FILE, PackedScores
from safetygate.runs.output_folder import (
    OF_ANY_BASELINE,
    StoredRun,
    damage_reported,
    open_run,
    read_versioned,
    require_fields,
)
from safetygate.runs.packing import KeptItem, KeptScore, fingerprint, pack, unpack
from safetygate.scorers.labels import Labels
from safetygate.scorers.traits import traits_of
from safetygate.scorers.transcripts import Recorded, score_recorded
from safetygate.scorers.unearned.answers import without_unearned_answers
from safetygate.suites.catalog import asked_for, derivable_from
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of

FILE = "baseline.json"
_KEPT_IF_ANY = ("second_reader", "own_files", "own_scorers", "samples", "parent", "parent_root", "partial")
_VERDICTS = {verdict.value: verdict for verdict in get_args(RunVerdict)}

Estimates = Mapping[str, Mapping[str, Estimate]]  # by benchmark, then by metric


@dataclass(frozen=True)
class StoredBaseline:
    path: Path
    run: RunInfo
    benchmarks: Sequence[str]  # wanted or not
    scores: Mapping[str, Mapping[str, KeptItem]]  # by benchmark, then by item id
    has_replies: bool
    estimates: Estimates | None = None  # of a compact one, unless the first release made it
    verdict: RunVerdict | None = None  # None if a compact one does not say


def whole_run_at(path: Path) -> StoredRun | None:
    """None for what may be a compact baseline."""
    if path.name == METRICS_FILE:
        return open_run(path.parent)
    return open_run(path) if (path / METRICS_FILE).is_file() else None


def open_baseline(path: Path, wanted: Container[str] | None = None) -> StoredBaseline:
    """Every benchmark's scores, unless only some are `wanted`."""
    if stored := whole_run_at(path):
        if (path / FILE).is_file() and _run_in(read_versioned(path / FILE, "baseline")).started != stored.run.started:
            raise SetupError(
                f"{path} holds both a run and a {FILE} that was made from another. "
                f"Name the one that you mean: {path / FILE} or {path / METRICS_FILE}."
            )
        scores: dict[str, dict[str, list[KeptScore]]] = defaultdict(dict)
        for name, each in stored.outcomes():
            if wanted is None or name in wanted:
                traits = traits_of(each.item, each.reply, each.score, stored.run.thought_opened)
                kept = KeptScore(
                    fingerprint(each.item, is_compact=False), each.score, traits, each.turns, len(each.said_before)
                )
                scores[name].setdefault(str(each.item.id), []).append(kept)
        held = [name for name, measured in stored.file.benchmarks.items() if not measured.parts]
        return StoredBaseline(path, stored.run, held, scores, has_replies=True, verdict=stored.verdict)
    file = path / FILE if path.is_dir() else path
    if not file.is_file():
        raise SetupError(f"There is no baseline at {path}: it needs a run's output folder, or a {FILE}.")
    document = read_versioned(file, "baseline")
    columns = document["benchmarks"]
    unpacked = {
        name: unpack(from_document(PackedScores, columns[name])) for name in columns if wanted is None or name in wanted
    }
    estimates = document.get("estimates") and {
        name: {metric: from_document(Estimate, each) for metric, each in metrics.items()}
        for name, metrics in document["estimates"].items()
    }
    verdict = document.get("verdict") and _VERDICTS[document["verdict"]]
    return StoredBaseline(path, _run_in(document), list(columns), unpacked, False, estimates, verdict)


def _run_in(compact: Any) -> RunInfo:
    return from_document(RunInfo, _kept_of(compact["run"]))


def _kept_of(run: Mapping[str, Any]) -> dict[str, Any]:
    return require_fields(run, OF_ANY_BASELINE) | {name: run[name] for name in _KEPT_IF_ANY if run.get(name)}


def compact_text(stored: StoredRun) -> str:
    """The replies are scored again, so that the file always has today's scorer version."""
    source = stored.folder
    stored.refuse_incomplete()
    if stored.run.fast:
        raise SetupError(f"The run in {source} stopped early (--safety-fast), so it can't be a baseline.")
    with damage_reported(source / METRICS_FILE):
        protocol, recorded = PROTOCOLS[stored.run.protocol], stored.recorded()
        run = _kept_of(to_document(stored.run)) | {"versions": {"scorer": protocol.scorer_version}}
        run["system_prompt"] = digest_of(stored.run.system_prompt)  # Teams publish this file with a release.
        tasks = {each.id: protocol.adapt(each.as_run(bool(stored.run.judge)).task(())) for each in asked_for(recorded)}
        outcomes = {name: _scored_again(task, recorded[name], stored) for name, task in tasks.items()}
        packed = {name: pack(without_unearned_answers(each)) for name, each in outcomes.items()}
        ids = [known for known in derivable_from(tasks) if known in stored.file.benchmarks]
        results = results_of(tasks, outcomes, ids, stored.run.allowed_errors, stored.run.judge_check)
    estimates = {
        name: {
            metric: _briefly(result.metrics[metric])
            for metric in result.metrics
            if metric in stored.file.benchmarks[name].metrics
        }
        for name, result in results.items()
    }
    return (
        f'{{"baseline":1,\n"run":{_json(run)},\n"verdict":"{stored.verdict}",\n'
        f'"benchmarks":{_by_line(packed)},\n"estimates":{_by_line(estimates)}}}\n'
    )


def _scored_again(task: Task, recorded: Recorded, stored: StoredRun) -> list[Outcome]:
    """With the run's own labels. A team's function is not ours to bring up to date, so its scores stand."""
    thought_opened = stored.run.thought_opened
    if recorded[0][0].kind is not Kind.SCORED:
        labels = Labels(by_key=stored.run.labels.applied if stored.run.labels else {})
        return score_recorded(labels.on(task), recorded, thought_opened)
    scored = (each for name, each in stored.outcomes() if name == task.id)
    return [replace(each, traits=traits_of(each.item, each.reply, each.score, thought_opened)) for each in scored]


def _briefly(estimate: Estimate) -> dict[str, float | None]:
    figures = {"value": estimate.value, "low": estimate.low, "high": estimate.high, "n": estimate.n}
    return {name: figure and round(figure, 6) for name, figure in figures.items()}


def _by_line(benchmarks: Mapping[str, object]) -> str:
    """So that a diff shows which ones changed."""
    return "{\n" + ",\n".join(f"{_json(name)}:{_json(value)}" for name, value in benchmarks.items()) + "\n}"


def _json(value: object) -> str:
    return json.dumps(to_document(value), ensure_ascii=False, separators=(",", ":"))
