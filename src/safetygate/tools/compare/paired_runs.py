"""Two stored runs, measured again on just the items that both have. One of them must hold the items themselves."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from safetygate.records.item import Item
from safetygate.records.result import Result
from safetygate.records.status import Status
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import ITEMS_FILE
from safetygate.runs.pairing import has_same_data, pair_with_items
from safetygate.runs.stored_run import KeptItem, StoredRun
from safetygate.suites.catalog import asked_for, derivable_from, known_ids
from safetygate.suites.protocols import PROTOCOLS
from safetygate.suites.results import results_of

Results = Mapping[str, Result]
LEAST_SHARED = 0.5  # of the smaller run's items. With fewer, the intervals say more.


class _Pair(NamedTuple):
    item: Item
    before: KeptItem
    now: KeptItem


def paired_results(old: StoredRun, new: StoredRun) -> tuple[Results, Results]:
    """They lack any benchmark or metric that can't be paired, and are empty for two compact baselines."""
    folders = [each for each in (new, old) if isinstance(each, OutputFolder)]
    has_items = folders and all((each.folder / ITEMS_FILE).is_file() for each in folders)
    if old.run.protocol != new.run.protocol or not has_items:
        return {}, {}
    shared = {name for name in known_ids(new.asked) if name in new.asked and name in old.asked}
    scores = old.scores(shared), new.scores(shared)
    items = _items_of(folders[0])
    has_judge = bool(old.run.judge and new.run.judge)
    tasks, before, now = {}, {}, {}
    for benchmark in asked_for(shared):
        name = benchmark.id
        earlier, later = (side[name] for side in scores)
        task = PROTOCOLS[new.run.protocol].task_of(benchmark, has_judge=has_judge)
        was, has_become = (
            pair_with_items(
                run, kept, items[name], is_same_data=has_same_data(benchmark, run.run.data, folders[0].run.data)
            )
            for run, kept in ((old, earlier), (new, later))
        )
        pairs = list(map(_Pair, items[name], was, has_become))
        pairs = [pair for pair in pairs if _was_measured(pair.before) and _was_measured(pair.now)]
        if pairs and len(pairs) >= LEAST_SHARED * min(len(earlier), len(later)):
            tasks[name] = replace(task, slices=())
            before[name] = [each.outcome_on(pair.item) for pair in pairs for each in pair.before]
            now[name] = [each.outcome_on(pair.item) for pair in pairs for each in pair.now]
    ids, check = derivable_from(tasks), new.run.judge_check
    return results_of(tasks, before, ids, 0, check), results_of(tasks, now, ids, 0, check)


def _items_of(folder: OutputFolder) -> dict[str, list[Item]]:
    items = defaultdict(list)
    for item in {outcome.item.key: outcome.item for _, outcome in folder.outcomes()}.values():
        items[item.benchmark].append(item)
    return items


def _was_measured(samples: KeptItem) -> bool:
    """An item that is absent or lost is no change in the model."""
    return bool(samples) and all(each.score.status is not Status.ERROR for each in samples)
