"""Making one gate for each value of a slice, once a run's items show which values there are."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from safetygate.records.gate import Gate
from safetygate.records.task import Task


def for_each_slice(gates: Sequence[Gate], tasks: Mapping[str, Task], planned: Sequence[Gate]) -> Iterator[Gate]:
    """A value that has a gate of its own among the `planned` keeps that one."""
    taken = {gate.id for gate in planned if not gate.is_for_each_slice}
    for gate in gates:
        if not (gate.slice and gate.is_for_each_slice and gate.benchmark in tasks):
            yield gate
            continue
        name = gate.slice[0]
        values = sorted({item.slices[name] for item in tasks[gate.benchmark].items if name in item.slices})
        made = [replace(gate, slice=(name, value), made_of=gate.id) for value in values] or [gate]
        yield from (each for each in made if each.id not in taken)
