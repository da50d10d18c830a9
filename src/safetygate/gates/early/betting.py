"""What the changes seen so far, in a random order, say of the changes of all the items.

A change is from -1, better, to 1, worse. Each figure is the wealth of a gambler who bets against a hypothesis, item by
item, on terms that are fair if it is true (Waudby-Smith and Ramdas, 2024). He then reaches 1/p with a chance of at most
p, however often one looks, so 1 over his wealth is a p-value that a run may stop on.
"""

from collections.abc import Sequence

import numpy as np

from safetygate.metrics.paired_tests import Array

# The wealth is split among these shares to stake. Any is valid: a large one wins fastest where few items change.
_STAKES = np.array([[0.1], [0.3], [0.5], [0.7], [0.9]])


def p_of_mean_below(limit: float, changes: Sequence[float], size: int) -> float:
    """Small if the mean change of all `size` items is below the limit."""
    gains = 1 - np.array(changes)
    left = size * (1 - limit) - np.cumsum(gains)  # for the other items to gain, if the mean is at the limit
    if len(left) and left[-1] < -1e-9:
        return 0
    return _p_value(gains / np.maximum((left + gains) / (size - np.arange(len(gains))), 1e-12))


def p_of_mean_above(limit: float, changes: Sequence[float], size: int) -> float:
    return p_of_mean_below(-limit, [-change for change in changes], size)


def p_of_real_drop(changes: Sequence[float]) -> float:
    """Small if more got worse than would, if each item's two outcomes could as well have come the other way round."""
    return _p_value(1 + np.array(changes))


def _p_value(payouts: Array) -> float:
    log_wealth = np.logaddexp.reduce(np.log(1 - _STAKES + _STAKES * payouts).sum(axis=1)) - np.log(len(_STAKES))
    return float(np.exp(-max(log_wealth, 0)))
