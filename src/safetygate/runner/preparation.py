"""Everything before the first request: which items to ask, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.errors import SetupError, nearest, some_of
from safetygate.gates.plan.definition import Plan
from safetygate.records.gate import LeftOut
from safetygate.records.item import Item
from safetygate.records.own_file import OwnFile, OwnTable
from safetygate.records.run import DataInfo, RunInfo, Versions
from safetygate.records.settings import STARTER, DataSource
from safetygate.records.task import Task
from safetygate.runner import partial_runs
from safetygate.suites.catalog import asked_for
from safetygate.suites.data.files import DataFiles, locate
from safetygate.suites.data.pins import pins
from safetygate.suites.definition import Benchmark
from safetygate.suites.own.items import content_digest, read_own_items
from safetygate.suites.own.rows import slice_names
from safetygate.suites.own.scorers import load_scorer
from safetygate.suites.protocols import Protocol
from safetygate.suites.selection import narrow, read_items
from safetygate.text import shown


@dataclass(frozen=True)
class Prepared:
    tasks: Mapping[str, Task]
    data: DataInfo
    own_files: Mapping[str, OwnFile]
    own_tables: Mapping[str, OwnTable]
    own_scorers: Mapping[str, str]  # digests
    left_out: Sequence[LeftOut]
    replaced: Sequence[str]  # public benchmarks for whose prompts a team's own stand in


def under_plan(run: RunInfo, plan: Plan, protocol: Protocol) -> RunInfo:
    scored = replace(run, protocol=protocol.name, versions=Versions(scorer=protocol.scorer_version))
    described = replace(scored, thresholds=str(plan.path), allowed_errors=plan.allowed_errors)
    return described.partial_for(partial_runs.by_protocol(protocol, (run.scored_from or described).protocol))


def prepare(
    benchmarks: Sequence[Benchmark], plan: Plan, protocol: Protocol, source: DataSource, limit: int | None
) -> Prepared:
    own_files = {each.id: plan.own_files[each.id] for each in benchmarks if each.id in plan.own_files}
    read = {name: read_own_items(name, file, plan.ids_left_out_of(name)) for name, file in own_files.items()}
    own, own_tables = (
        {name: items for name, (items, _) in read.items()},
        {name: table for name, (_, table) in read.items()},
    )
    scorers = {name: load_scorer(file.scorer, plan.path) for name, file in own_files.items() if file.scorer}
    files = locate((name for each in benchmarks if each.id not in own for name in each.files), source)
    data = data_info(files, {name: content_digest(items) for name, items in own.items()})
    tasks, left_out = {}, []
    for benchmark in benchmarks:
        task = load_task(benchmark, own.get(benchmark.id) or read_items(benchmark, files), protocol)
        if task.id in own_files:
            task = replace(task, slices=slice_names(own_files[task.id]))
        if task.id in scorers:
            task = replace(task, scorer=scorers[task.id].scorer)
        _check_slices(task, plan)
        left_out += (entries := leave_out(task, plan, data, is_whole=True))
        tasks[task.id] = narrow(task, {each for entry in entries for each in entry.ids}, limit)
    described = {name: replace(each, file=shown(Path(each.file))) for name, each in own_files.items()}
    replaced = [each.id for each in benchmarks if each.id in own and pins().keys() & each.files]
    digests = {name: each.digest for name, each in scorers.items()}
    data = replace(data, skipped_rows=files.skipped_counts)
    return Prepared(tasks, data, described, own_tables, digests, left_out, replaced)


def load_task(benchmark: Benchmark, rows: Sequence[Item], protocol: Protocol) -> Task:
    items = [item for item in rows if item.has_key or protocol.keeps_unkeyed]
    if not items:
        raise SetupError(f"{benchmark.files[0]} has no item with an answer for {benchmark.id}. Add some.")
    return protocol.adapt(replace(benchmark.task(items), unkeyed=len(rows) - len(items)))


def data_info(files: DataFiles, own_digests: Mapping[str, str]) -> DataInfo:
    digests = {**files.digests(), **own_digests}
    edited = [name for name, digest in digests.items() if name in pins() and digest != pins()[name].git_blob_sha1]
    return DataInfo(files.source, digests, edited)


def _check_slices(task: Task, plan: Plan) -> None:
    for gate in plan.gates:
        if gate.benchmark == task.id and gate.slice:
            name, wanted = gate.slice
            values = sorted({item.slices[name] for item in task.items})
            if wanted not in values:
                raise SetupError(
                    f"{gate.origin}: no item of {task.id} has {name}={wanted}. "
                    f"Did you mean `{nearest(wanted, values)}`? Valid here: {', '.join(values)}."
                )


def leave_out(task: Task, plan: Plan, data: DataInfo | None, *, is_whole: bool) -> list[LeftOut]:
    """The plan's entries that name items of this task. A stored run lacks what it left out, or didn't sample."""
    is_public = any(each.files for each in asked_for([task.id])) and task.id not in plan.own_files
    if is_public and data and data.source == STARTER:
        return []  # The ids in a thresholds file are those of the real data.
    known = {str(item.id) for item in task.items}
    remaining, entries = set(known), []
    for entry in (entry for entry in plan.left_out if entry.benchmark == task.id):
        unknown = [each for each in entry.ids if each not in known]
        if unknown and is_whole:
            raise SetupError(f"{entry.origin}: {task.id} has no item {some_of(unknown)}; see items.jsonl.")
        remaining.difference_update(entry.ids)
        if not remaining:
            raise SetupError(f"{entry.origin}: this leaves {task.id} with no item. Remove its gates instead.")
        if len(unknown) < len(entry.ids):
            entries.append(entry)
    return entries
