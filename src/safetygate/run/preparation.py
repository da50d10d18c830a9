"""Everything before the first request: which items to ask, and whether the run is the whole plan."""

from collections.abc import Sequence

from safetygate.benchmarks.catalog import asked_for
from safetygate.benchmarks.definition import Benchmark
from safetygate.benchmarks.selection import ItemSet, load_items, narrow
from safetygate.datasets.files import DataFiles
from safetygate.errors import SetupError, nearest
from safetygate.gates.plan import Gate, Plan
from safetygate.run.record import DataInfo, RunRecord
from safetygate.settings import STARTER, Settings


def note_scope(record: RunRecord, settings: Settings, plan: Plan, gates: Sequence[Gate]) -> None:
    record.thresholds, record.limit, record.allowed_errors = str(plan.path), settings.limit, plan.allowed_errors
    if len(gates) < len(plan.gates):
        record.partial.append(f"only {len(gates)} of the plan's {len(plan.gates)} gates were selected")
    if settings.limit:
        record.partial.append(f"a sample of at most {settings.limit} items of each benchmark")
    if settings.data == STARTER:
        record.partial.append("the starter set, which is for trying the tool and does not measure a model")
    refuse_partial_release(record, settings)


def refuse_partial_release(record: RunRecord, settings: Settings) -> None:
    if settings.release and record.partial:
        raise SetupError(
            f"--safety-release refuses a partial run: {'; '.join(record.partial)}. "
            "Look for the cause on the command line, in the pytest configuration and in SAFETYGATE_ variables."
        )


def prepare_items(record: RunRecord, settings: Settings, plan: Plan, benchmark_ids: Sequence[str]) -> None:
    benchmarks = asked_for(benchmark_ids)
    files = DataFiles((name for each in benchmarks for name in each.files), settings.data, settings.mirror)
    record.data = DataInfo(files.source, files.digests, files.edited)
    if files.source == "folder" and files.edited:
        record.partial.append(f"edited data: {_some(files.edited)} differ(s) from the pinned files")
        refuse_partial_release(record, settings)
    loaded = {benchmark.id: load_items(benchmark, files) for benchmark in benchmarks}
    for benchmark in benchmarks:
        _check_slices(benchmark, loaded[benchmark.id], plan)
        left_out = _leave_out(record, benchmark, loaded[benchmark.id], plan)
        record.item_sets[benchmark.id] = narrow(loaded[benchmark.id], left_out, settings.limit)


def _check_slices(benchmark: Benchmark, loaded: ItemSet, plan: Plan) -> None:
    for gate in plan.gates:
        if gate.benchmark == benchmark.id and gate.slice:
            name, wanted = gate.slice
            values = sorted({item.slices[name] for item in loaded.items})
            if wanted not in values:
                raise SetupError(
                    f"{gate.origin}: no item of {benchmark.id} has {name}={wanted}. "
                    f"Did you mean `{nearest(wanted, values)}`? Valid here: {', '.join(values)}."
                )


def _leave_out(record: RunRecord, benchmark: Benchmark, loaded: ItemSet, plan: Plan) -> set[str]:
    if record.data and record.data.source == STARTER:
        return set()  # The ids in a thresholds file are those of the real data.
    known = {str(item.id) for item in loaded.items}
    ids: set[str] = set()
    for entry in plan.left_out:
        if entry.benchmark == benchmark.id:
            if unknown := [each for each in entry.ids if each not in known]:
                raise SetupError(f"{entry.origin}: {benchmark.id} has no item {_some(unknown)}; see items.jsonl.")
            ids.update(entry.ids)
            if ids == known:
                raise SetupError(f"{entry.origin}: this leaves {benchmark.id} with no item. Remove its gates instead.")
            record.left_out.append(entry)
    return ids


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
