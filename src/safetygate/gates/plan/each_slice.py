"""Making one gate for each value of a slice, once a run's items show which values there are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from safetygate.records.gate import Gate
from safetygate.records.task import Task


def for_each_slice(gates: Sequence[Gate], tasks: Mapping[str, Task], planned: Sequence[Gate]) -> Iterator[Gate]:
    """A value that has a gate of its own among the `planned` keeps that one."""
    taken = {gate.id for gate in planned if not gate.is_for_each_slice}
    for gate in gates:
        if not (gate.slice and gate.benchmark in tasks):
            yield gate
            continue
        name, value = gate.slice
        values = sorted({item.slices[name] for item in tasks[gate.benchmark].items if name in item.slices})
        if gate.is_for_each_slice and values:
            made = (replace(gate, slice=(name, each), wildcard_id=gate.id) for each in values)
            yield from (each for each in made if each.id not in taken)
        elif value in values or not _is_only_for_a_waiver(gate, planned):
            yield gate


def _is_only_for_a_waiver(gate: Gate, planned: Sequence[Gate]) -> bool:
    """It has the bound of a `[slice=*]` line. So a sample that lacks its value passes over it, as over any other."""
    lines = {(each.benchmark, each.origin) for each in planned if each.is_for_each_slice}
    return not gate.is_for_each_slice and (gate.benchmark, gate.origin) in lines
