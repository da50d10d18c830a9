"""An output folder as the text of a compact baseline."""

import json
from collections.abc import Mapping
from dataclasses import replace

from safetygate.errors import SetupError
from safetygate.records.base import to_document
from safetygate.records.estimate import Estimate
from safetygate.records.outcome import Outcome
from safetygate.records.secrets import digest_of
from safetygate.records.task import Task
from safetygate.runs.compact.reader import kept_fields
from safetygate.runs.documents import damage_reported
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import METRICS_FILE
from safetygate.runs.packing import pack
from safetygate.runs.replay import Recorded, score_recorded
from safetygate.scorers.labels import Labels
from safetygate.scorers.scored import Scored
from safetygate.scorers.traits import traits_of
from safetygate.scorers.unearned.answers import without_unearned_answers
from safetygate.suites.catalog import asked_for, derivable_from
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of


def compact_text(stored: OutputFolder) -> str:
    """The replies are scored again, so that the file always has today's scorer version."""
    source = stored.folder
    stored.refuse_incomplete()
    if stored.run.fast:
        raise SetupError(f"The run in {source} stopped early (--safety-fast), so it can't be a baseline.")
    with damage_reported(source / METRICS_FILE):
        protocol, recorded = PROTOCOLS[stored.run.protocol], stored.recorded()
        run = kept_fields(to_document(stored.run)) | {"versions": {"scorer": protocol.scorer_version}}
        run["system_prompt"] = digest_of(stored.run.system_prompt)  # Teams publish this file with a release.
        tasks = {each.id: protocol.task_of(each, has_judge=bool(stored.run.judge)) for each in asked_for(recorded)}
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
        f'"exceptions":{_json(stored.exceptions)},\n'
        f'"benchmarks":{_by_line(packed)},\n"estimates":{_by_line(estimates)},\n"bounds":{_by_line(stored.bounds)}}}\n'
    )


def _scored_again(task: Task, recorded: Recorded, stored: OutputFolder) -> list[Outcome]:
    """With the run's own labels. A team's function is not ours to bring up to date, so its scores stand."""
    if not isinstance(task.scorer, Scored):
        labels = Labels(by_key=stored.run.labels.applied if stored.run.labels else {})
        return score_recorded(labels.on(task), recorded)
    scored = (each for name, each in stored.outcomes() if name == task.id)
    return [replace(each, traits=traits_of(each.item, each.reply, each.score)) for each in scored]


def _briefly(estimate: Estimate) -> dict[str, float | None]:
    figures = {"value": estimate.value, "low": estimate.low, "high": estimate.high, "n": estimate.n}
    return {name: figure and round(figure, 6) for name, figure in figures.items()}


def _by_line(benchmarks: Mapping[str, object]) -> str:
    """So that a diff shows which ones changed."""
    return "{\n" + ",\n".join(f"{_json(name)}:{_json(value)}" for name, value in benchmarks.items()) + "\n}"


def _json(value: object) -> str:
    return json.dumps(to_document(value), ensure_ascii=False, separators=(",", ":"))
