"""A gate's items, each beside the baseline's, with what counts against it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import TypeVar

from safetygate.findings.diagnosis.causes import Cause, cause_of
from safetygate.records.decision import Decision
from safetygate.records.item import ItemKey
from safetygate.records.outcome import Outcome
from safetygate.records.result import Metric, Result
from safetygate.records.run import RunLog

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Case:
    outcome: Outcome
    before: Outcome | None = None  # in the baseline
    loss: float = 0
    cause: Cause | None = None  # None if it doesn't count against the gate
    old_cause: Cause | None = None
    got_worse: bool = False
    category: str = ""  # in words, if it is shown as the example of one

    @property
    def key(self) -> ItemKey:
        return self.outcome.item.key

    @property
    def benchmark(self) -> str:
        """The one that asked it, even if the gate is on a mean."""
        return self.outcome.item.benchmark


def cases_of(decision: Decision) -> Iterator[Case]:
    """The pooled test has one for each of its questions."""
    if not decision.gate.is_pooled:
        return _cases(decision)
    return (
        replace(case, got_worse=member.got_worse[case.key])
        for member in decision.members
        for case in _cases(member.decision)
        if case.key in member.got_worse
    )


def cases_in(result: Result, baseline: Result | None, metric: Metric) -> Iterator[Case]:
    for outcome, before in zip_longest(result.outcomes, baseline.outcomes if baseline else ()):
        shown, loss, cause = _weighed(outcome, metric)
        if before is None or before.is_absent:
            yield Case(shown, None, loss, cause)
        else:
            got_worse = bool(cause) and metric.got_worse(outcome, before)
            yield Case(shown, before, loss, cause, _weighed(before, metric)[2], got_worse)


def distinct(cases: Sequence[Case]) -> list[Case]:
    first: dict[ItemKey, Case] = {}
    for case in cases:
        first.setdefault(case.key, case)
    return list(first.values())


def typical(cases: Sequence[Case], count: int, log: RunLog) -> list[Case]:
    """From the benchmarks in turn, the largest first. Harmless ones come first, since every output may quote those."""
    sizes = Counter(case.benchmark for case in cases)
    names = [name for name, _ in sizes.most_common() if not log.is_harmful(name)] or list(sizes)
    return interleaved([case for case in cases if case.benchmark == name][:count] for name in names[:count])[:count]


def _cases(decision: Decision) -> Iterator[Case]:
    metric, result = decision.gate.metric, decision.result
    if metric.is_gap and result and decision.estimate and decision.estimate.value is None:
        metric = next(iter(result.measured_by.values()))  # Then it is the benchmark's own misses that say why.
    return cases_in(result, decision.baseline, metric) if result else iter(())


def _weighed(outcome: Outcome, metric: Metric) -> tuple[Outcome, float, Cause | None]:
    """The sample that is worst for this metric may not be the item's worst."""
    loss = metric.item_loss(outcome)
    if loss <= 0 or outcome.is_unscored:
        return outcome, 0, None
    shown = replace(max(outcome.each_sample, key=metric.loss), samples=outcome.samples) if outcome.samples else outcome
    return shown, loss, cause_of(shown, metric)


def interleaved(groups: Iterable[Iterable[T]]) -> list[T]:
    """The first of each group, then the second of each, so that no one group fills the room."""
    return [each for each in chain.from_iterable(zip_longest(*groups)) if each is not None]
