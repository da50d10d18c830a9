"""What the items seen so far show of one gate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from safetygate.gates.early.betting import p_of_mean_above, p_of_mean_below, p_of_real_drop
from safetygate.gates.early.confidence_sequence import Tally
from safetygate.gates.early.progress import FEWEST_SEEN, BenchmarkProgress, PairedLosses
from safetygate.gates.regression.pooled import can_be_pooled
from safetygate.metrics.means import Share
from safetygate.metrics.results import mean_result
from safetygate.records.gate import Bound, Gate, Regression
from safetygate.suites.catalog import entry_of
from safetygate.suites.definition import Aggregate


@dataclass(frozen=True)
class Settled:
    held: bool
    finding: str
    p_value: float = 1  # of a drop from the baseline


def settle_bound(
    gate: Bound, parts: Sequence[BenchmarkProgress], pass_error: float, fail_error: float
) -> Settled | None:
    if not can_settle_bound(gate) or any(each.has_too_many_errors for each in parts):
        return None
    tallies = [progress.tallies[gate.metric, gate.slice] for progress in parts]
    if any(not tally.size or tally.seen < min(FEWEST_SEEN, tally.size) for tally in tallies):
        return None
    centre = favourable_share_needed(gate)
    least = most = Fraction()
    for tally, denominator in zip(tallies, denominators(gate, tallies), strict=True):
        least += Fraction(tally.least(centre, pass_error / len(tallies)), denominator)
        most += Fraction(tally.most(centre, fail_error / len(tallies)), denominator)
    if gate.metric.higher_is_better:
        low, high = float(least), float(most)
        held, failed = low >= gate.bound, high < gate.bound
    else:
        low, high = float(1 - most), float(1 - least)
        held, failed = high <= gate.bound, low > gate.bound
    held = held and not any(progress.has_repeats for progress in parts)
    lies = f"the full run's {gate.metric} lies from {low:.3f} to {high:.3f}"
    return (
        Settled(held, f"{lies}, which {'meets' if held else 'misses'} the {gate.wording}") if held or failed else None
    )


def can_settle_bound(gate: Bound) -> bool:
    return isinstance(gate.metric, Share) and not gate.by_interval


def denominators(gate: Gate, tallies: Sequence[Tally]) -> list[int]:
    """For each part: one of its items is worth 1 over this in the gate's value."""
    entry, whole = entry_of(gate.benchmark), sum(tally.size for tally in tallies)
    is_mean = isinstance(entry, Aggregate) and entry.combine is mean_result
    return [tally.size * len(tallies) if is_mean else whole for tally in tallies]


def needs_every_item(gate: Regression) -> bool:
    """To pass against the baseline, that is. With no tolerance, the last few items could still show a drop."""
    return not gate.tolerance or gate.must_rule_out is not None


def is_within_tolerance(gate: Regression, progress: BenchmarkProgress, error: float) -> bool:
    """Whether the drop in this one benchmark, over all its items, is surely no larger than the gate allows."""
    if not (changes := _testable_changes(gate, progress)):
        return False
    if progress.is_complete or not changes.size:
        return round(math.fsum(changes.seen) / max(changes.size, 1), 12) <= gate.tolerance
    if needs_every_item(gate) or progress.has_repeats:
        return False
    return p_of_mean_below(gate.tolerance, changes.at_worst, changes.size) <= error


def shown_drop(gate: Regression, progress: BenchmarkProgress, error: float) -> Settled | None:
    """As in a full run, it must be both significant and larger than the tolerance."""
    if not (changes := _testable_changes(gate, progress)):
        return None
    p_value = p_of_real_drop(changes.seen)
    if p_value > error or p_of_mean_above(gate.tolerance, changes.seen, changes.size) > error:
        return None
    return Settled(False, f"a drop from the baseline of more than {gate.tolerance:g} is shown", p_value)


def is_behind(gate: Gate, parts: Sequence[BenchmarkProgress]) -> bool:
    """Only a guide to what to ask next, so a mean's parts are simply pooled."""
    key = gate.metric, gate.slice
    if isinstance(gate, Regression):
        seen = [change for progress in parts if key in progress.changes for change in progress.changes[key].seen]
        return sum(seen) > gate.tolerance * len(seen)
    needed = favourable_share_needed(gate)
    tallies = [progress.tallies[key] for progress in parts]
    return isinstance(gate.metric, Share) and sum(tally.favourable - needed * tally.seen for tally in tallies) < 0


def favourable_share_needed(gate: Bound) -> float:
    return gate.bound if gate.metric.higher_is_better else 1 - gate.bound


def _testable_changes(gate: Regression, progress: BenchmarkProgress) -> PairedLosses | None:
    """None for items that come in groups, since these tests take each item for separate evidence."""
    if not can_be_pooled(gate) or progress.has_too_many_errors or progress.items[0].group:
        return None
    return progress.changes.get((gate.metric, gate.slice))
