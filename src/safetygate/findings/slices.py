"""A gate's metric in each slice of its benchmark."""

from dataclasses import dataclass

from safetygate.records.decision import Decision
from safetygate.records.estimate import Estimate


@dataclass(frozen=True)
class SliceChange:
    name: str
    now: Estimate
    before: Estimate | None


def slice_changes(decision: Decision) -> list[SliceChange]:
    """The one that fell most first or, with no baseline, the worst."""
    metric, changes = decision.gate.metric, []
    for field, parts in decision.result.slices.items() if decision.result else ():
        for value, part in parts.items():
            before = decision.baseline and decision.baseline.within((field, value))
            changes.append(
                SliceChange(
                    f"{field}={value}", part.metrics[metric.name], before.metrics[metric.name] if before else None
                )
            )
    sign = 1 if metric.higher_is_better else -1
    return sorted(changes, key=lambda each: sign * ((each.now.value or 0) - ((each.before and each.before.value) or 0)))
