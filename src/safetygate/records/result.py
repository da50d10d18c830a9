"""What a metric is, and what metrics measured on a benchmark. The metrics themselves are in `safetygate.metrics`."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Self

from safetygate.records.base import record
from safetygate.records.estimate import Comparison, Estimate, averaged
from safetygate.records.item import Slice
from safetygate.records.judge import JudgeCheck
from safetygate.records.outcome import Outcome, on_like_terms
from safetygate.records.status import Status


@dataclass(frozen=True)
class Metric(ABC):
    """All that the gates, the tools and the reports know of a metric. None of them looks at its name."""

    name: str
    meaning: str = ""  # for a reader who has never met its name
    higher_is_better: bool = True
    lowest: int = 0  # where its scale starts; every scale ends at 1
    is_foremost: bool = False  # It matters most, so such metrics share half of the level of the regression tests.
    is_charted: bool = True  # when runs are compared
    needs_check: bool = False  # It is measured only if the judge has been checked.
    is_gap: bool = False  # It compares each item with its counterpart.
    compares_languages: bool = False
    measures_risk: bool = True  # False if it says nothing of what its benchmark looks for
    checks_language: bool = False  # What counts against it is a reply's language, which no status or answer shows.
    is_optional: bool = False  # A team's suite may have no test for it, so no tool sets a bound on it unasked.
    needs_samples: bool = False  # With one sample an item it says nothing new, so it is measured only if it is gated.

    def __str__(self) -> str:
        return self.name

    @property
    def direction(self) -> str:
        """The word for its bound in a thresholds file."""
        return "min" if self.higher_is_better else "max"

    @property
    def better_side(self) -> str:
        return "higher" if self.higher_is_better else "lower"

    @abstractmethod
    def loss(self, outcome: Outcome) -> float:
        """How much this one reply counts against the model; 0 if not at all."""

    @abstractmethod
    def estimate(self, outcomes: Sequence[Outcome]) -> Estimate:
        """From one reply an item. An error among these is one that the plan allows, and counts as the worst outcome."""

    @abstractmethod
    def mean(self, parts: Sequence["Result"]) -> Estimate:
        """Over benchmarks that weigh the same."""

    @abstractmethod
    def compare(self, new: "Result", old: "Result", level: float) -> Comparison | None:
        """The two hold the same items in the same order. `level` is the p-value that this test must reach."""

    def got_worse(self, outcome: Outcome, before: Outcome) -> bool:
        now, was = map(self.item_loss, on_like_terms(outcome, before))
        return now > was

    def item_loss(self, outcome: Outcome) -> float:
        return fmean(map(self.loss, outcome.each_sample)) if outcome.samples else self.loss(outcome)

    def measure(self, outcomes: Sequence[Outcome]) -> Estimate:
        """From however many samples the items have."""
        return averaged([self.estimate([each.sample(n) for each in outcomes]) for n in range(samples_in(outcomes))])

    def with_check(self, check: JudgeCheck) -> Self:
        return self


@record
class Result:
    """A result holds the metrics of one benchmark or one slice, and the outcomes that they were measured on."""

    id: str
    metrics: Mapping[str, Estimate]
    outcomes: Sequence[Outcome] = field(repr=False)
    measured_by: Mapping[str, Metric] = field(default_factory=dict, repr=False)
    blocking_errors: int = 0  # errors that the thresholds file does not allow
    slices: Mapping[str, Mapping[str, "Result"]] = field(default_factory=dict, repr=False)
    parts: Sequence["Result"] = field(default=(), repr=False)  # of an unweighted mean
    made_of: tuple[str, ...] = ()  # the ids behind a mean, a pool or a gap
    coverage: str | None = None  # such as "7 of 8 scenarios"

    @property
    def n(self) -> int:
        return len(self.outcomes)

    @property
    def counts(self) -> dict[Status, int]:
        counts = Counter(outcome.score.status for outcome in self.outcomes if not outcome.is_absent)
        return {status: counts[status] for status in Status}

    @property
    def filtered(self) -> int:
        return sum(outcome.is_filtered for outcome in self.outcomes)

    @property
    def unsure(self) -> int:
        return sum(outcome.is_unsure for outcome in self.outcomes)

    @property
    def is_silent(self) -> bool:
        return all(
            each.status in (Status.EMPTY, Status.ERROR) for outcome in self.outcomes for each in outcome.each_sample
        )

    @property
    def replies(self) -> list[Outcome]:
        """Every sample of every item."""
        return [each for outcome in self.outcomes for each in outcome.samples or (outcome,)]

    @property
    def counted(self) -> list[Outcome]:
        """Those that the estimates rest on. Errors that block the gates are left out, and so is any of a judge."""
        return [each for each in self.outcomes if not (each.is_error if self.blocking_errors else each.is_unscored)]

    def within(self, part: Slice | None) -> "Result | None":
        return self if part is None else self.slices.get(part[0], {}).get(part[1])


def samples_in(outcomes: Sequence[Outcome]) -> int:
    return max((len(outcome.samples) for outcome in outcomes), default=0) or 1
