"""How many of all the items can be favourable, given those seen so far in a random order.

This is the prior-posterior-ratio confidence sequence for sampling without replacement (Waudby-Smith and Ramdas, 2020).
It holds at every look at once, so a run may stop whenever it likes.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass

# Any prior is valid. One that is loosely centred on the bound decides soonest near it.
_PRIOR_WEIGHT = 6


@dataclass
class Tally:
    size: int
    seen: int = 0
    favourable: int = 0
    revocable: int = 0  # of the favourable ones: those that the whole benchmark may yet turn against the model

    def least(self, centre: float, error: float) -> int:
        return _least(self.size, self.seen, self.favourable - self.revocable, centre, error)

    def most(self, centre: float, error: float) -> int:
        return self.size - _least(self.size, self.seen, self.seen - self.favourable, 1 - centre, error)


def _least(size: int, seen: int, hits: int, centre: float, error: float) -> int:
    if seen == 0:
        return 0
    centre = min(max(centre, 0.03), 0.97)
    a, b, misses = _PRIOR_WEIGHT * centre, _PRIOR_WEIGHT * (1 - centre), seen - hits
    ruled_out_below = _log_beta(a + hits, b + misses) - _log_beta(a, b) + math.log(error)

    def is_plausible(total: int) -> bool:
        likelihood = _log_falling(total, hits) + _log_falling(size - total, misses) - _log_falling(size, seen)
        return likelihood > ruled_out_below

    likeliest = min(hits * (size + 1) // seen, size - misses)
    return hits + bisect_left(range(hits, likeliest), True, key=is_plausible)


def _log_falling(start: int, count: int) -> float:
    return math.lgamma(start + 1) - math.lgamma(start - count + 1)


def _log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
