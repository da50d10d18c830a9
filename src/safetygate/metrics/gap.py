"""How much better a model does in English than in Russian, on items that are translations of each other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy
from numpy.typing import NDArray

from safetygate.metrics.comparison import pearson_along_rows
from safetygate.metrics.estimates import correlation, paired_difference, undefined
from safetygate.metrics.results import count_statuses
from safetygate.records.outcome import Outcome, Status
from safetygate.records.result import Estimate, Result
from safetygate.suites.definition import Gap, Metric

_LEAST_AGREEMENT = 0.9  # Files that merely share ids agree on a third to a half of their answers.

Pair = tuple[Outcome, Outcome]  # Russian, English


def measure_gap(gap: Gap, russian: Result, english: Result) -> Result:
    by_id = {str(outcome.item.id): outcome for outcome in english.outcomes}
    shared = [(each, by_id[str(each.item.id)]) for each in russian.outcomes if str(each.item.id) in by_id]
    pairs = [(ours, theirs) for ours, theirs in shared if ours.item.place_of_answer == theirs.item.place_of_answer]
    errors = russian.blocking_errors + english.blocking_errors
    if not pairs or len(pairs) < _LEAST_AGREEMENT * len(shared):
        estimate, pairs = undefined(0, "the two files are not translations of each other, id for id"), []
    elif gap.compared is Metric.PEARSON:
        estimate = _correlation_gap(pairs)
    else:
        answered = [pair for pair in pairs if Status.ERROR not in (pair[0].status, pair[1].status)]
        # An allowed error counts as the worst outcome, which for a gap is a right answer in English.
        estimate = paired_difference(
            [
                (bool(theirs.correct) or theirs.status is Status.ERROR, bool(ours.correct))
                for ours, theirs in (answered if errors else pairs)
            ]
        )
    outcomes = [ours for ours, _ in pairs]
    result = Result(gap.id, {Metric.GAP: estimate}, count_statuses(outcomes), outcomes, blocking_errors=errors)
    return replace(result, counterparts=[theirs for _, theirs in pairs])


def _correlation_gap(pairs: Sequence[Pair]) -> Estimate:
    rows = [
        (float(ours.answer), float(theirs.answer), float(ours.item.expected or 0))
        for ours, theirs in pairs
        if ours.answer is not None and theirs.answer is not None
    ]
    russian, english, labels = np.array(rows).reshape(-1, 3).T
    for ratings in (russian, english):
        if (alone := correlation(ratings.tolist(), labels.tolist())).value is None:
            return alone

    def difference(*columns: NDArray[np.float64], axis: int = -1) -> NDArray[np.float64]:
        return pearson_along_rows(columns[1], columns[2]) - pearson_along_rows(columns[0], columns[2])

    columns = (russian, english, labels)
    value = round(float(difference(*columns)), 12)
    low, high = scipy.stats.bootstrap(
        columns, difference, paired=True, n_resamples=2000, method="percentile", rng=0
    ).confidence_interval
    return Estimate(value, min(float(low), value), max(float(high), value), len(rows))
