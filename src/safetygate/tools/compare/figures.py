"""A run's figures, from its output folder or from a compact baseline."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.metrics.means import ItemMean
from safetygate.records.decision import Verdict
from safetygate.records.estimate import Estimate
from safetygate.records.item import Item, Kind
from safetygate.records.reply import Reply
from safetygate.records.result import Metric
from safetygate.records.run import RunInfo
from safetygate.records.score import Outcome
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.runs.compact import FILE, Estimates, StoredBaseline, open_baseline, whole_run_at
from safetygate.runs.formats import ITEMS_FILE, METRICS_FILE
from safetygate.runs.output_folder import StoredRun, damage_reported
from safetygate.suites.catalog import asked_for, derivable_from, entry_of
from safetygate.suites.definition import GAP_LANGUAGE
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of

_FROM_SCORES = "a compact baseline of the first release, which holds too little for a correlation or a gap"


@dataclass(frozen=True)
class Figures:
    folder: Path
    run: RunInfo
    estimates: Estimates
    standing: str  # its verdict, or what it is
    scores: Path | None = None  # where its items' scores can be opened as a baseline
    regressions: tuple[tuple[str, str], ...] = ()  # the benchmarks and metrics that failed against its own baseline

    @property
    def scoring(self) -> str:
        return f"{self.run.protocol} protocol, scorer {self.run.versions.scorer}"

    def estimate(self, benchmark_id: str, metric: Metric) -> Estimate | None:
        return self.estimates.get(benchmark_id, {}).get(metric.name)


def figures_of(stored: StoredRun) -> Figures:
    estimates = {name: measured.metrics for name, measured in stored.file.benchmarks.items()}
    scores = stored.folder / METRICS_FILE if (stored.folder / ITEMS_FILE).is_file() else None
    failed = (gate for gate in stored.file.gates if gate.kind == "regression" and gate.verdict is Verdict.FAIL)
    regressions = tuple(dict.fromkeys((gate.benchmark, gate.metric) for gate in failed))
    return Figures(stored.folder, stored.run, estimates, f"verdict {stored.file.verdict}", scores, regressions)


def open_figures(path: Path) -> Figures:
    if stored := whole_run_at(path):
        return figures_of(stored)
    if not (path.is_file() or (path / FILE).is_file()):
        raise SetupError(
            f"{path} is not the output folder of a run, or a compact baseline: it has no {METRICS_FILE} or {FILE}."
        )
    with damage_reported(path):
        compact, folder = open_baseline(path), path.parent if path.name == FILE else path
        if compact.estimates:
            return Figures(folder, compact.run, compact.estimates, "a compact baseline", path)
        return Figures(folder, compact.run, _from_scores(compact), _FROM_SCORES, path)


def _from_scores(compact: StoredBaseline) -> Estimates:
    """Of the metrics that need nothing of an item but its score."""
    outcomes = {
        name: [
            Outcome(
                Item(item_id, "", Kind.LABEL),
                Reply(error="lost" if each.score.status is Status.ERROR else None),
                each.score,
            )
            for item_id, samples in items.items()
            for each in samples
        ]
        for name, items in compact.scores.items()
    }
    run = compact.run
    tasks = {each.id: by_scores_alone(each.as_run(bool(run.judge)).task(()), run) for each in asked_for(outcomes)}
    results = results_of(tasks, outcomes, derivable_by_scores(tasks), run.allowed_errors, run.judge_check)
    return {name: result.metrics for name, result in results.items()}


def derivable_by_scores(tasks: Mapping[str, Task]) -> list[str]:
    whole = [name for name, task in tasks.items() if task.metrics[:1] == entry_of(name).metrics[:1]]
    return [
        *tasks,
        *(known for known in derivable_from(whole) if known not in tasks and f".{GAP_LANGUAGE}." not in known),
    ]


def by_scores_alone(task: Task, run: RunInfo) -> Task:
    """A protocol's own way to measure a metric may need more."""
    measured = PROTOCOLS[run.protocol].adapt(task).metrics
    kept = (each for each in task.metrics if each in measured and isinstance(each, ItemMean) and not each.is_optional)
    return replace(task, metrics=tuple(kept), slices=())
