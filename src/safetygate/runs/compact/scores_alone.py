"""What can be measured from a compact baseline, which keeps each item's score but not the item."""

from collections.abc import Mapping
from dataclasses import replace

from safetygate.metrics.means import ItemMean
from safetygate.records.fault import Fault, FaultKind
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.run import RunInfo
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.runs.stored_run import Estimates, KeptScores
from safetygate.suites.catalog import asked_for, derivable_from, entry_of
from safetygate.suites.definition import GAP_LANGUAGE, Benchmark
from safetygate.suites.protocols import DEFAULT, PROTOCOLS
from safetygate.suites.results import results_of

_LOST = Reply(error=Fault(FaultKind.SERVER, "lost"))


def estimates_from(scores: KeptScores, run: RunInfo) -> Estimates:
    tasks, outcomes = {}, {}
    for benchmark in asked_for(scores):
        tasks[benchmark.id] = task_by_scores(benchmark, run, has_judge=bool(run.judge))
        outcomes[benchmark.id] = [
            Outcome(stand_in(benchmark, item_id), _LOST if each.score.status is Status.ERROR else Reply(), each.score)
            for item_id, samples in scores[benchmark.id].items()
            for each in samples
        ]
    results = results_of(tasks, outcomes, _derivable_by_scores(tasks), run.allowed_errors, run.judge_check)
    return {name: result.metrics for name, result in results.items()}


def stand_in(benchmark: Benchmark, item_id: str) -> Item:
    """It has the item's id and origin, a text like no other's, and no answer key."""
    return benchmark.adopt(Item(item_id, f"{benchmark.id} {item_id}", Kind.LABEL))


def task_by_scores(benchmark: Benchmark, run: RunInfo, *, has_judge: bool) -> Task:
    """With the metrics that need nothing of an item but its score. A protocol's own way to measure may need more."""
    task, adapted = (
        protocol.task_of(benchmark, has_judge=has_judge) for protocol in (DEFAULT, PROTOCOLS[run.protocol])
    )
    means = (each for each in task.metrics if isinstance(each, ItemMean) and not each.is_optional)
    return replace(task, metrics=tuple(each for each in means if each in adapted.metrics), slices=())


def _derivable_by_scores(tasks: Mapping[str, Task]) -> list[str]:
    whole = [name for name, task in tasks.items() if task.metrics[:1] == entry_of(name).metrics[:1]]
    return [
        *tasks,
        *(known for known in derivable_from(whole) if known not in tasks and f".{GAP_LANGUAGE}." not in known),
    ]
