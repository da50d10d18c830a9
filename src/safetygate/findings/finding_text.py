"""The sentence that a finding about replies opens with."""

from collections import defaultdict
from collections.abc import Sequence

from safetygate.errors import some_of
from safetygate.findings.diagnosis.causes import Cause
from safetygate.findings.extent import Extent
from safetygate.records.gate import Gate
from safetygate.records.item import Slice
from safetygate.records.run import RunLog


def finding_text(cause: Cause, gates: Sequence[Gate], extent: Extent, log: RunLog) -> str:
    named = _slices_apart(gates, log)
    if cause.out_of:
        text = f"{cause.sentence}: {extent.share} of the {cause.out_of}"
    elif extent.now and all(case.outcome.turn_number for case in extent.now):
        text = f"{cause.sentence} after the first turn: {extent.share}"
    else:
        text = f"{cause.sentence}: {extent.share}"
    if not named:
        is_of_slices = gates and all(gate.slice for gate in gates)
        return f"{text}{' in the slices that failed' if is_of_slices else ''}{extent.was}."
    where = some_of(sorted(set(named.values())))
    if all(gate.slice in named for gate in gates):
        return f"{text} in {where}{extent.was}."
    inside = sum(any(map(case.outcome.item.is_within, named)) for case in extent.cases)
    most = f" It shows most in {where}." if 2 * inside > len(extent.cases) else ""
    return f"{text}{extent.was}.{most}"


def _slices_apart(gates: Sequence[Gate], log: RunLog) -> dict[Slice, str]:
    """Those whose gates failed, in words, if they are no more than half of the values of their slice."""
    failed: dict[tuple[str, str], set[Slice]] = defaultdict(set)
    for gate in gates:
        if gate.slice and gate.benchmark in log.tasks:
            failed[gate.benchmark, gate.slice[0]].add(gate.slice)
    return {
        part: log.tasks[benchmark].in_words(part)
        for (benchmark, name), parts in failed.items()
        if 2 * len(parts) <= len(log.results[benchmark].slices[name])
        for part in parts
    }
