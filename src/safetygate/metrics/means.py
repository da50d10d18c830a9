"""The kinds of metric that are a mean over the items. A new one need only say what an item's loss is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from safetygate.metrics.estimates import mean_of_numbers, mean_of_parts, share
from safetygate.metrics.paired_tests import compare_losses
from safetygate.records.estimate import Comparison, Estimate
from safetygate.records.outcome import Outcome, on_like_terms
from safetygate.records.result import Metric, Result, samples_in


class ItemMean(Metric):
    """An item's loss is from 0 to 1. The metric is the mean loss or, if higher is better, 1 less that."""

    def loss(self, outcome: Outcome) -> float:
        return 1 - (outcome.score.value or 0)

    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        return mean_of_numbers([1 - loss if self.higher_is_better else loss for loss in map(self.item_loss, outcomes)])

    def measure(self, outcomes: Sequence[Outcome]) -> Estimate:
        """An item counts once, as the mean of its samples."""
        first = self.estimate([each.sample(0) for each in outcomes])
        if samples_in(outcomes) == 1 or first.value is None:
            return first
        return replace(ItemMean.estimate(self, outcomes), constant=first.constant)

    def mean(self, parts: Sequence[Result]) -> Estimate:
        return mean_of_parts([part.metrics[self.name] for part in parts])

    def compare(self, new: Result, old: Result, level: float) -> Comparison | None:
        parts = [[(before, now) for _, before, now in part] for part in self.paired_losses(new, old)]
        room = sum(before < 1 or self.lowest < 0 for part in parts for before, _ in part)
        return compare_losses(parts, room, level, is_mean=bool(new.parts))

    def paired_losses(self, new: Result, old: Result) -> Iterator[list[tuple[Outcome, float, float]]]:
        """For each part, each outcome with its loss before and now."""
        for part, pairs in zip(new.parts or [new], paired_parts(new, old), strict=True):
            loss = part.measured_by[self.name].item_loss  # A protocol may measure one part in a way of its own.
            yield [(now, loss(before), loss(now)) for before, now in pairs]


class Share(ItemMean):
    """An item's loss is 0 or 1. That gives it Wilson's interval, and lets a fast run stop early on it."""

    def loss(self, outcome: Outcome) -> float:
        return not outcome.correct

    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        against = sum(bool(self.item_loss(outcome)) for outcome in outcomes)
        return share(len(outcomes) - against if self.higher_is_better else against, len(outcomes))


SCORE = ItemMean("score", "the mean of the items' scores, each from 0 to 1")


def paired_parts(new: Result, old: Result) -> Iterator[list[tuple[Outcome, Outcome]]]:
    """For each part of a mean, or else for the whole, the items that can be compared: before, and now."""
    for ours, theirs in zip(new.parts or [new], old.parts or [old], strict=True):
        pairs = zip(theirs.outcomes, ours.outcomes, strict=True)
        yield [on_like_terms(before, now) for before, now in pairs if not (before.is_error or now.is_unscored)]
