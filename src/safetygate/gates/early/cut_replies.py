"""How many of a fast run's replies must be seen in full before a verdict may rest on the others' first tokens.

A model may withdraw its answer after the cut. If M withdrawn answers would turn a gate, and a share f of the items is
seen in full, all M go unseen with a chance of at most (1 - f) to the power M. So the less room a gate has, the more
replies are checked, up to all of them.
"""

import math
from collections.abc import Sequence
from statistics import fmean

from safetygate.gates.early.progress import BenchmarkProgress
from safetygate.gates.early.stopping import EarlyStop
from safetygate.gates.early.verdicts import can_settle_bound, denominators, favourable_share_needed, needs_every_item
from safetygate.records.gate import Bound, Regression

# A run tends to stop when its sample overstates the room, so the checks get only this part of the error budget.
_SHARE_OF_THE_ERROR = 1 / 32


def places_to_check(early_stop: EarlyStop, benchmark_id: str) -> set[int]:
    """Before any reply is counted, these are the fewest that the benchmark can need."""
    progress, error = early_stop.progress[benchmark_id], early_stop.error_budget * _SHARE_OF_THE_ERROR
    places: set[int] = set()
    for gate in [early_stop.blocker] if early_stop.blocker else early_stop.gates:
        parts = list(early_stop.parts[gate.id].values())
        if progress in parts:
            room = (
                _room_in_comparison(gate, progress)
                if isinstance(gate, Regression)
                else _room_in_bound(gate, progress, parts)
            )
            within = [place for place in progress.order if progress.items[place].is_within(gate.slice)]
            places.update(within[: math.ceil(len(within) * (1 - error ** (1 / room)))] if room else within)
    return places


def _room_in_bound(gate: Bound, progress: BenchmarkProgress, parts: Sequence[BenchmarkProgress]) -> float:
    """In items of this benchmark."""
    tallies = [part.tallies[gate.metric, gate.slice] for part in parts]
    if not can_settle_bound(gate):
        return 0
    counts = [tally.size * (tally.favourable / tally.seen if tally.seen else 1) for tally in tallies]
    sizes = denominators(gate, tallies)
    share = sum(count / size for count, size in zip(counts, sizes, strict=True) if size)
    return abs(share - favourable_share_needed(gate)) * sizes[parts.index(progress)]


def _room_in_comparison(gate: Regression, progress: BenchmarkProgress) -> float:
    changes = progress.changes.get((gate.metric, gate.slice))
    if changes is None or progress.in_full or needs_every_item(gate):
        return 0
    return abs(gate.tolerance - fmean(changes.seen or [0])) * changes.size
