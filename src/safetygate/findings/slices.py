"""A gate's metric in each slice of its benchmark."""

from dataclasses import dataclass

from safetygate.records.decision import Decision
from safetygate.records.estimate import Estimate
from safetygate.records.item import Slice
from safetygate.records.run import RunLog


@dataclass(frozen=True)
class SliceChange:
    name: str
    now: Estimate
    before: Estimate | None


def slice_name(benchmark_id: str, part: Slice, log: RunLog) -> str:
    """As a thresholds file names it, after its own words if it has any."""
    words = log.tasks[benchmark_id].slice_words.get(part)
    return f"{words} ({'='.join(part)})" if words else "=".join(part)


def slice_changes(decision: Decision, log: RunLog) -> list[SliceChange]:
    """The one that fell most first or, with no baseline, the worst."""
    metric, changes = decision.gate.metric, []
    for field, parts in decision.result.slices.items() if decision.result else ():
        for value, part in parts.items():
            name = slice_name(decision.gate.benchmark, (field, value), log)
            before = decision.baseline and decision.baseline.within((field, value))
            was = before.metrics[metric.name] if before else None
            changes.append(SliceChange(name, part.metrics[metric.name], was))
    sign = 1 if metric.higher_is_better else -1
    return sorted(changes, key=lambda each: sign * ((each.now.value or 0) - ((each.before and each.before.value) or 0)))
