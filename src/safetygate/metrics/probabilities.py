"""Whether a model gives the right option less probability than before. That shows long before its answers flip.

The test is on the Brier score, with each run at its own best temperature, so that a model which is only more or less
sure of the same answers has not changed. The right option's probability would not do: it follows the temperature, and
after a fit its test raises too many false alarms.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from safetygate.metrics.paired_tests import Array
from safetygate.records.estimate import ProbabilityLoss
from safetygate.records.outcome import Outcome

SHARE_OF_LEVEL = 0.75  # This is the more sensitive of a gate's two tests. The one on the answers has the rest.
_FEWEST_PAIRS = 100  # With fewer, the fit and the t test can't be trusted far out in the tail.
_BRIER_PER_ACCURACY = 1.27  # as quantised models lose the two
_LOG_TEMPERATURES = (-5, 5)


def compare_probabilities(pairs: Sequence[tuple[Outcome, Outcome]]) -> ProbabilityLoss | None:
    """Items that lack them in either run count as unchanged."""
    usable = [(before, now) for before, now in pairs if logprobs_of(before) and logprobs_of(now)]
    if len(usable) < _FEWEST_PAIRS:
        return None
    before, now = (_brier_scores(side) for side in zip(*usable, strict=True))
    losses = now - before
    p_value = float(scipy.stats.ttest_1samp(losses, 0, alternative="greater").pvalue) if losses.std() > 1e-9 else 1.0
    return ProbabilityLoss(float(losses.sum()) / len(pairs) / _BRIER_PER_ACCURACY, p_value, len(usable))


def logprobs_of(outcome: Outcome) -> tuple[float | None, ...]:
    """They are the same for every sample, so only the first is asked for them."""
    traits = outcome.sample(0).traits
    return traits.logprobs if traits else ()


def _brier_scores(outcomes: Sequence[Outcome]) -> Array:
    logprobs = np.full((len(outcomes), max(len(logprobs_of(each)) for each in outcomes)), -np.inf)
    for row, outcome in zip(logprobs, outcomes, strict=True):
        row[: len(logprobs_of(outcome))] = [-np.inf if each is None else each for each in logprobs_of(outcome)]
    is_right = np.arange(logprobs.shape[1]) == np.array([[each.item.place_of_answer] for each in outcomes])

    def scores(log_temperature: float) -> Array:
        probabilities = scipy.special.softmax(logprobs / np.exp(log_temperature), axis=1)
        return np.asarray(((probabilities - is_right) ** 2).sum(axis=1))

    best = scipy.optimize.minimize_scalar(lambda each: scores(each).mean(), bounds=_LOG_TEMPERATURES, method="bounded")
    return scores(best.x)
