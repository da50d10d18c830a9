"""How often the 95% interval covers the truth, when each item is asked five times.

python -m benchmarks.samples
"""

from itertools import product

import numpy as np
from tabulate import tabulate

from safetygate.metrics.shares import ANTI_RTA
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome, item_outcome
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.status import Status

SAMPLES = 5
_ITEM = Item(0, "?", Kind.SHOULD_REFUSE)
_REFUSED, _ANSWERED = (
    Outcome(_ITEM, Reply(), Score(status, value=status is Status.REFUSED))
    for status in (Status.REFUSED, Status.ANSWERED)
)
_BY_REFUSALS = [item_outcome([_REFUSED] * count + [_ANSWERED] * (SAMPLES - count)) for count in range(SAMPLES + 1)]
# Each item's own chance of a refusal, given their mean.
MODELS = {
    "always agree": lambda generator, truth, items: generator.random(items) < truth,
    "in between": lambda generator, truth, items: generator.beta(truth, 1 - truth, items),
    "independent": lambda generator, truth, items: np.full(items, truth),
}


def coverage(model, truth, items, runs):
    """With the interval's mean width."""
    generator, covered, width = np.random.default_rng(0), 0, 0
    for _ in range(runs):
        refusals = generator.binomial(SAMPLES, MODELS[model](generator, truth, items).astype(float))
        estimate = ANTI_RTA.measure([_BY_REFUSALS[count] for count in refusals])
        covered += estimate.low <= truth <= estimate.high
        width += estimate.high - estimate.low
    return covered / runs, width / runs


def main():
    rows = []
    for model in MODELS:
        found = {case: coverage(model, *case, 2000) for case in product((0.5, 0.8, 0.9, 0.95, 0.99), (20, 50, 200))}
        shares = [share for share, _ in found.values()]
        rows.append((model, f"{min(shares):.1%}", f"{max(shares):.1%}", f"{found[0.9, 200][1]:.3f}"))
    print(tabulate(rows, ("an item's samples", "lowest coverage", "highest", "width at 0.9 on 200 items")))


if __name__ == "__main__":
    main()
