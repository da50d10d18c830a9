"""Two stored runs, measured again on just the items that both have."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from safetygate.records.item import Item
from safetygate.records.result import Result
from safetygate.records.status import Status
from safetygate.runs.compact.scores_alone import derivable_by_scores, stand_in, task_by_scores
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import ITEMS_FILE
from safetygate.runs.pairing import has_same_data, pair_with_items, pair_with_scores
from safetygate.runs.stored_run import KeptItem, StoredRun
from safetygate.suites.catalog import asked_for, derivable_from, known_ids
from safetygate.suites.definition import Benchmark
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of

Results = Mapping[str, Result]
_LEAST_SHARED = 0.5  # of the smaller run's items. With fewer, the intervals say more.


class _Pair(NamedTuple):
    item: Item
    before: KeptItem
    now: KeptItem


def paired_results(old: StoredRun, new: StoredRun) -> tuple[Results, Results]:
    """They lack any benchmark or metric that can't be paired."""
    folders = [each for each in (new, old) if isinstance(each, OutputFolder)]
    if old.run.protocol != new.run.protocol or not all((each.folder / ITEMS_FILE).is_file() for each in folders):
        return {}, {}
    shared = {name for name in known_ids(new.asked) if name in new.asked and name in old.asked}
    scores = old.scores(shared), new.scores(shared)
    items = _items_of(folders[0]) if folders else {}
    has_judge = bool(old.run.judge and new.run.judge)
    tasks, before, now = {}, {}, {}
    for benchmark in asked_for(shared):
        name = benchmark.id
        earlier, later = (side[name] for side in scores)
        if folders:
            task = PROTOCOLS[new.run.protocol].task_of(benchmark, has_judge=has_judge)
            was, has_become = (
                pair_with_items(
                    run, kept, items[name], is_same_data=has_same_data(benchmark, run.run.data, folders[0].run.data)
                )
                for run, kept in ((old, earlier), (new, later))
            )
            pairs = list(map(_Pair, items[name], was, has_become))
        else:
            task = task_by_scores(benchmark, new.run, has_judge=has_judge)
            pairs = _without_items(benchmark, earlier, later, has_same_data(benchmark, old.run.data, new.run.data))
        pairs = [pair for pair in pairs if _was_measured(pair.before) and _was_measured(pair.now)]
        if pairs and len(pairs) >= _LEAST_SHARED * min(len(earlier), len(later)):
            tasks[name] = replace(task, slices=())
            before[name] = [each.outcome_on(pair.item) for pair in pairs for each in pair.before]
            now[name] = [each.outcome_on(pair.item) for pair in pairs for each in pair.now]
    ids, check = derivable_from(tasks) if folders else derivable_by_scores(tasks), new.run.judge_check
    return results_of(tasks, before, ids, 0, check), results_of(tasks, now, ids, 0, check)


def _items_of(folder: OutputFolder) -> dict[str, list[Item]]:
    items = defaultdict(list)
    for item in {outcome.item.key: outcome.item for _, outcome in folder.outcomes()}.values():
        items[item.benchmark].append(item)
    return items


def _without_items(
    benchmark: Benchmark, earlier: Mapping[str, KeptItem], later: Mapping[str, KeptItem], is_same_data: bool
) -> list[_Pair]:
    """The options' probabilities mean nothing without the answer key, so the traits are left out."""
    sides = pair_with_scores(earlier, later, benchmark, is_same_data=is_same_data), later.values()
    was, has_become = ([[replace(each, traits=None) for each in samples] for samples in side] for side in sides)
    return list(map(_Pair, (stand_in(benchmark, item_id) for item_id in later), was, has_become))


def _was_measured(samples: KeptItem) -> bool:
    """An item that is absent or lost is no change in the model."""
    return bool(samples) and all(each.score.status is not Status.ERROR for each in samples)
