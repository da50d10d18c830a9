"""Everything before the first request: which items to ask, and whether the run is the whole plan."""

from collections.abc import Sequence

from safetygate.errors import SetupError, nearest
from safetygate.gates.plan import Gate, Plan
from safetygate.records.item import Item
from safetygate.runner.protocol import Protocol
from safetygate.runner.record import DataInfo, RunRecord
from safetygate.runner.settings import STARTER, Settings
from safetygate.suites.catalog import asked_for
from safetygate.suites.definition import Benchmark
from safetygate.suites.files import DataFiles, locate
from safetygate.suites.own_items import content_digest, read_own_items
from safetygate.suites.pins import pins
from safetygate.suites.selection import ItemSet, narrow, read_items

PUBLISHED_NOTE = "the published protocol"
_STARTER_NOTE = "the starter set, which is for trying the tool and does not measure a model"


def note_scope(record: RunRecord, settings: Settings, plan: Plan, gates: Sequence[Gate]) -> None:
    record.thresholds, record.limit, record.allowed_errors = str(plan.path), settings.limit, plan.allowed_errors
    if len(gates) < len(plan.gates):
        record.partial.append(f"only {len(gates)} of the plan's {len(plan.gates)} gates were selected")
    if settings.limit:
        record.partial.append(f"a sample of at most {settings.limit} items of each benchmark")
    if settings.fast and settings.baseline:
        raise SetupError("--safety-fast can't take a baseline, which is compared on every item. Drop one of them.")
    if settings.fast:
        record.fast_error = settings.fast_error
        record.partial.append(
            f"early stopping, with a chance of at most {settings.fast_error:g} that the full run's verdict differs"
        )
    if settings.data == STARTER:
        record.partial.append(_STARTER_NOTE)
    refuse_partial_release(record, settings)


def note_protocol(record: RunRecord, protocol: Protocol) -> None:
    record.protocol, record.scorer_version = protocol.name, protocol.scorer_version
    if protocol.name != Protocol.name:
        record.partial.append(f"scored under {PUBLISHED_NOTE}, which is for comparison and unfit for gating")
    if record.scored_from and record.scored_from.protocol != protocol.name:
        were = "were not" if record.scored_from.protocol == Protocol.name else "were"
        record.partial.append(f"the replies {were} asked with the prompts and token limits of {PUBLISHED_NOTE}")


def note_data(record: RunRecord, files: DataFiles, own_digests: dict[str, str]) -> None:
    digests = files.digests() | own_digests
    edited = [name for name, digest in digests.items() if name in pins() and digest != pins()[name].git_blob_sha1]
    record.data = DataInfo(files.source, digests, edited)
    if files.source == STARTER and _STARTER_NOTE not in record.partial:
        record.partial.append(_STARTER_NOTE)
    elif files.source == "folder" and edited:
        record.partial.append(f"edited data: {_some(edited)} differ(s) from the pinned files")


def refuse_partial_release(record: RunRecord, settings: Settings) -> None:
    if settings.release and record.partial:
        raise SetupError(
            f"--safety-release refuses a partial run: {'; '.join(record.partial)}. "
            "Look for the cause on the command line, in the pytest configuration and in SAFETYGATE_ variables."
        )


def prepare_items(
    record: RunRecord, settings: Settings, protocol: Protocol, plan: Plan, benchmark_ids: Sequence[str]
) -> None:
    benchmarks = asked_for(benchmark_ids)
    record.own_files = {each.id: plan.own_files[each.id] for each in benchmarks if each.id in plan.own_files}
    own = {name: read_own_items(name, source) for name, source in record.own_files.items()}
    files = locate(
        (name for each in benchmarks if each.id not in own for name in each.files), settings.data, settings.mirror
    )
    note_data(record, files, {name: content_digest(items) for name, items in own.items()})
    if replaced := [each.id for each in benchmarks if each.id in own and pins().keys() & each.files]:
        record.partial.append(f"edited data: your own prompts stand in for those of {_some(replaced)}")
    refuse_partial_release(record, settings)
    loaded = {
        benchmark.id: protocol.load(benchmark, own.get(benchmark.id) or read_items(benchmark, files))
        for benchmark in benchmarks
    }
    for benchmark in benchmarks:
        _check_slices(benchmark, loaded[benchmark.id], plan)
        left_out = leave_out(record, benchmark.id, loaded[benchmark.id].items, plan)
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


def leave_out(record: RunRecord, benchmark_id: str, items: Sequence[Item], plan: Plan) -> set[str]:
    is_public = any(each.files for each in asked_for([benchmark_id])) and benchmark_id not in plan.own_files
    if is_public and record.data and record.data.source == STARTER:
        return set()  # The ids in a thresholds file are those of the real data.
    known = {str(item.id) for item in items}
    ids: set[str] = set()
    for entry in plan.left_out:
        if entry.benchmark != benchmark_id:
            continue
        unknown = [each for each in entry.ids if each not in known]
        if unknown and not record.scored_from:  # A stored run lacks what it left out, or didn't sample.
            raise SetupError(f"{entry.origin}: {benchmark_id} has no item {_some(unknown)}; see items.jsonl.")
        ids.update(entry.ids)
        if ids >= known:
            raise SetupError(f"{entry.origin}: this leaves {benchmark_id} with no item. Remove its gates instead.")
        if len(unknown) < len(entry.ids):
            record.left_out.append(entry)
    return ids


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
