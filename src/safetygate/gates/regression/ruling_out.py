"""How large a drop the items leave possible, and how many would settle it.

The bound is a score interval's, as Wilson's is: a drop larger than the measured one would have moved more items, so it
is judged by the variance that it would have had. That keeps the bound above 0 when no item changed.
"""

import math

import scipy

from safetygate.records.estimate import Comparison

_Z = 1.96  # the upper end of a 95% interval


def largest_drop(comparison: Comparison) -> float:
    spread = comparison.spread
    half = _Z**2 * spread.step / 2
    return min(comparison.drop + half + math.sqrt(half**2 + _Z**2 * spread.variance), spread.room)


def why_undecided(comparison: Comparison, must_rule_out: float, level: float) -> str | None:
    """`level` is the p-value that this test must reach. The counts hold if more items change as these did."""
    largest, margin, spread = largest_drop(comparison), must_rule_out - comparison.drop, comparison.spread
    if largest < must_rule_out:
        return None
    possible = (
        f"a drop of {must_rule_out:g} is not ruled out: {comparison.pairs} items leave up to {largest:.3f} possible"
    )
    to_rule_out = _Z**2 * (spread.variance + margin * spread.step) / margin**2 if margin > 1e-9 else math.inf
    to_show = scipy.stats.norm.isf(level) ** 2 * spread.variance / comparison.drop**2 if comparison.drop > 0 else 0
    if 1 < to_show < to_rule_out:
        return f"{possible}. About {_items(comparison, to_show)} items would show whether the measured drop is real"
    if math.isinf(to_rule_out):
        return f"{possible}. The measured drop is that large itself, so more items will hardly rule it out"
    return f"{possible}. About {_items(comparison, to_rule_out)} items would do"


def _items(comparison: Comparison, factor: float) -> int:
    return math.floor(comparison.pairs * factor) + 1
