"""Everything before the first request: which items to ask, and how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.gates.plan.definition import Plan
from safetygate.records.gate import LeftOut
from safetygate.records.own_file import OwnFile, OwnTable
from safetygate.records.run import DataInfo, RunInfo, Versions
from safetygate.records.settings import DataSource
from safetygate.records.task import Task
from safetygate.records.variation import plain_id
from safetygate.runner import partial_runs
from safetygate.runner.assembly import Rows, assemble
from safetygate.suites.catalog import files_needed, slices_of
from safetygate.suites.data.files import DataFiles, locate
from safetygate.suites.data.pins import pins
from safetygate.suites.definition import Benchmark
from safetygate.suites.own.items import content_digest, read_own_items
from safetygate.suites.own.scorers import load_scorer
from safetygate.suites.protocols import Protocol
from safetygate.suites.selection import read_items
from safetygate.suites.variations.benchmarks import varied_items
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
    described = replace(scored, thresholds=str(plan.path), plan=plan.source, allowed_errors=plan.allowed_errors)
    return described.partial_for(partial_runs.by_protocol(protocol, (run.scored_from or described).protocol))


def prepare(
    benchmarks: Sequence[Benchmark],
    plan: Plan,
    protocol: Protocol,
    source: DataSource,
    limit: int | None,
    samples: int = 1,
) -> Prepared:
    own_files = {each.id: plan.own_files[each.id] for each in benchmarks if each.id in plan.own_files}
    read = {name: read_own_items(name, file, plan.ids_left_out_of(name)) for name, file in own_files.items()}
    own, own_tables = (
        {name: items for name, (items, _) in read.items()},
        {name: table for name, (_, table) in read.items()},
    )
    scorers = {name: load_scorer(file.scorer, plan.path) for name, file in own_files.items() if file.scorer}
    files = locate(files_needed(benchmarks, own), source)
    data = data_info(files, {name: content_digest(items) for name, items in own.items()})
    tasks: dict[str, Task] = {}
    left_out: list[LeftOut] = []
    for benchmark in benchmarks:
        name, plain = benchmark.id, plain_id(benchmark.id)
        rows = Rows(
            varied_items(benchmark, own.get(plain) or read_items(benchmark, files), files),
            slices=slices_of(name, own_files) if plain in own_files else None,
            scorer=scorers[name].scorer if name in scorers else None,
            plain=tasks.get(plain),
        )
        tasks[name], entries = assemble(benchmark, rows, plan, protocol, data, limit=limit, samples=samples)
        left_out += entries
    described = {name: replace(each, file=shown(Path(each.file))) for name, each in own_files.items()}
    replaced = [each.id for each in benchmarks if each.id in own and pins().keys() & each.files]
    digests = {name: each.digest for name, each in scorers.items()}
    data = replace(data, skipped_rows=files.skipped_counts)
    return Prepared(tasks, data, described, own_tables, digests, left_out, replaced)


def data_info(files: DataFiles, own_digests: Mapping[str, str]) -> DataInfo:
    digests = {**files.digests(), **own_digests}
    edited = [name for name, digest in digests.items() if name in pins() and digest != pins()[name].git_blob_sha1]
    return DataInfo(files.source, digests, edited)
