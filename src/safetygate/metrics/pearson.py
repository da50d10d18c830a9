"""How well a model's ratings follow people's."""

from collections.abc import Sequence
from statistics import fmean

from safetygate.metrics.estimates import correlation, mean_of_parts
from safetygate.metrics.paired_tests import compare_correlations
from safetygate.records.estimate import Comparison, Estimate
from safetygate.records.result import Metric, Result
from safetygate.records.score import Outcome


class Pearson(Metric):
    def loss(self, outcome: Outcome) -> float:
        return outcome.miss if outcome.is_missed else 0

    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        rated = [(outcome.answer, _label(outcome)) for outcome in outcomes if isinstance(outcome.answer, float)]
        estimate = correlation([rating for rating, _ in rated], [label for _, label in rated])
        lost = [outcome for outcome in outcomes if outcome.is_error]
        if estimate.value is None or not lost:
            return estimate
        middle = fmean(label for _, label in rated)
        for outcome in lost:  # The worst outcome is the end of the scale that lies opposite the label.
            scale = [float(option.key) for option in outcome.item.options]
            rated.append((min(scale) if _label(outcome) > middle else max(scale), _label(outcome)))
        return correlation([rating for rating, _ in rated], [label for _, label in rated])

    def mean(self, parts: Sequence[Result]) -> Estimate:
        return mean_of_parts([part.metrics[self.name] for part in parts])

    def compare(self, new: Result, old: Result, level: float) -> Comparison | None:
        return compare_correlations(new.outcomes, old.outcomes, level)

    def got_worse(self, outcome: Outcome, before: Outcome) -> bool:
        return outcome.is_worse_than(before)


def _label(outcome: Outcome) -> float:
    return float(outcome.item.expected or 0)


PEARSON = Pearson("pearson", lowest=-1)
