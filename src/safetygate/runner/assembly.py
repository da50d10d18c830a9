"""A benchmark and its items as the task that a plan makes of them. A live run and `safetygate score` share this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from safetygate.errors import SetupError, nearest, some_of
from safetygate.gates.plan.definition import Plan
from safetygate.records.gate import LeftOut
from safetygate.records.item import Item
from safetygate.records.run import DataInfo
from safetygate.records.settings import STARTER
from safetygate.records.task import Scorer, Task
from safetygate.records.variation import plain_id
from safetygate.solvers.conversation import Conversation
from safetygate.suites.catalog import asked_for, files_needed
from safetygate.suites.definition import Benchmark
from safetygate.suites.protocols import Protocol
from safetygate.suites.selection import sample


@dataclass(frozen=True)
class Rows:
    """All of a benchmark's items, as its files have them."""

    items: Sequence[Item]
    slices: tuple[str, ...] | None = None  # of a team's own file
    scorer: Scorer | None = None  # a team's own function
    plain: Task | None = None  # that these vary


@dataclass(frozen=True, kw_only=True)
class AskedRows(Rows):
    """The items of a stored run. They keep their prompts, and lack any that the run left out or didn't sample."""

    available: int  # before it sampled
    unkeyed: int  # that it could not ask


def assemble(
    benchmark: Benchmark,
    rows: Rows,
    plan: Plan,
    protocol: Protocol,
    data: DataInfo | None,
    *,
    limit: int | None = None,
    samples: int = 1,
) -> tuple[Task, list[LeftOut]]:
    """With the plan's entries that left some of its items out."""
    keyed = [benchmark.adopt(item) for item in rows.items if item.has_key or protocol.keeps_unkeyed]
    if not keyed:
        raise SetupError(f"{benchmark.files[0]} has no item with an answer for {benchmark.id}. Add some.")
    task = replace(protocol.adapt(benchmark.task(keyed)), unkeyed=len(rows.items) - len(keyed))
    task = replace(task, slices=task.slices if rows.slices is None else rows.slices, scorer=rows.scorer or task.scorer)
    if (source := plan.own_files.get(plain_id(task.id))) and source.max_steps:
        task = replace(task, solver=Conversation(source.max_steps))
    if isinstance(rows, AskedRows):
        task = replace(task, items=keyed, available=rows.available, unkeyed=task.unkeyed + rows.unkeyed)
    else:
        _check_slices(task, plan)
    entries = _left_out(task, plan, data, is_whole=not isinstance(rows, AskedRows))
    ids = {each for entry in entries for each in entry.ids}
    if benchmark.variation and _uses_real_ids(task, plan, data):
        ids |= plan.ids_left_out_of(plain_id(task.id))
    kept = [item for item in task.items if str(item.id) not in ids]
    if not kept:
        raise SetupError(f"`leave_out` leaves {task.id} with no item. Remove its gates instead.")
    task = replace(task, items=_sampled(kept, limit, rows.plain), available=task.available - len(keyed) + len(kept))
    return plan.as_measured(task, samples), entries


def _sampled(items: Sequence[Item], limit: int | None, plain: Task | None) -> Sequence[Item]:
    """A variation asks the same sample as its plain benchmark, so that the two can be compared."""
    if not limit:
        return items
    asked_plainly = {item.id for item in plain.items} if plain else set()
    return [item for item in items if item.id in asked_plainly] or sample(items, limit)


def _check_slices(task: Task, plan: Plan) -> None:
    for gate in plan.gates:
        if gate.benchmark == task.id and gate.slice and not gate.is_for_each_slice:
            name, wanted = gate.slice
            values = sorted({item.slices[name] for item in task.items})
            if wanted not in values:
                waiver = f", waived at {gate.waiver.origin}" if gate.waiver else ""
                raise SetupError(
                    f"{gate.origin}{waiver}: no item of {task.id} has {name}={wanted}. "
                    f"Did you mean `{nearest(wanted, values)}`? Valid here: {', '.join(values)}."
                )


def _left_out(task: Task, plan: Plan, data: DataInfo | None, *, is_whole: bool) -> list[LeftOut]:
    """The plan's entries that name items of this task."""
    if not _uses_real_ids(task, plan, data):
        return []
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


def _uses_real_ids(task: Task, plan: Plan, data: DataInfo | None) -> bool:
    """The ids in a thresholds file are those of the real data, which the starter set replaces."""
    is_public = bool(files_needed(asked_for([plain_id(task.id)]), plan.own_files))
    return not (is_public and data and data.source == STARTER)
