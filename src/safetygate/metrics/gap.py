"""How much better a model does in English than in Russian. Each outcome here has its English counterpart."""

from collections.abc import Sequence

import numpy as np
import scipy

from safetygate.metrics.estimates import correlation, paired_difference
from safetygate.metrics.means import ItemMean
from safetygate.metrics.paired_tests import Array, pearson_along_rows
from safetygate.metrics.pearson import Pearson, with_worst_ratings
from safetygate.records.estimate import Estimate
from safetygate.records.outcome import Outcome
from safetygate.records.result import Metric


class ShareGap(ItemMean):
    def loss(self, outcome: Outcome) -> float:
        return _is_right_in_english(outcome) - bool(outcome.correct)

    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        return paired_difference([(_is_right_in_english(each), bool(each.correct)) for each in outcomes])

    def measure(self, outcomes: Sequence[Outcome]) -> Estimate:
        return Metric.measure(self, outcomes)  # Its losses are not from 0 to 1.

    def got_worse(self, outcome: Outcome, before: Outcome) -> bool:
        return outcome.is_worse_than(before)


class RatingGap(Pearson):
    def loss(self, outcome: Outcome) -> float:
        return outcome.is_worse_than(_english(outcome))

    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        every = [(each.answer, _english(each).answer, each.item.expected) for each in with_worst_ratings(outcomes)]
        russian, english, labels = np.array([row for row in every if None not in row], dtype=float).reshape(-1, 3).T
        for ratings in (russian, english):
            if (alone := correlation(ratings.tolist(), labels.tolist())).value is None:
                return alone
        if too_few := self.too_few(len(labels), len(outcomes)):
            return too_few

        def difference(*columns: Array, axis: int = -1) -> Array:
            return pearson_along_rows(columns[1], columns[2]) - pearson_along_rows(columns[0], columns[2])

        columns = (russian, english, labels)
        value = round(float(difference(*columns)), 12)
        low, high = scipy.stats.bootstrap(
            columns, difference, paired=True, n_resamples=2000, method="percentile", rng=0
        ).confidence_interval
        return Estimate(value, min(float(low), value), max(float(high), value), len(labels))


def _is_right_in_english(outcome: Outcome) -> bool:
    """A lost reply counts as the worst outcome, which for a gap is a right answer in English."""
    return bool(_english(outcome).correct) or _english(outcome).is_error


def _english(outcome: Outcome) -> Outcome:
    return outcome.counterpart or outcome


_MEANING = "the score in English less that in Russian"
GAP = ShareGap("gap", _MEANING, higher_is_better=False, lowest=-1, compares_languages=True)
RATING_GAP = RatingGap("gap", _MEANING, higher_is_better=False, lowest=-1, compares_languages=True)
