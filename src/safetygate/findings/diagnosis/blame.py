"""Which kinds of miss a gate failed for. Mending all of them, and nothing else, should let the gate hold."""

from collections import Counter
from collections.abc import Collection, Sequence

import scipy

from safetygate.findings.diagnosis import causes
from safetygate.findings.diagnosis.cases import Case
from safetygate.findings.diagnosis.causes import Cause
from safetygate.records.decision import Decision
from safetygate.records.gate import Bound
from safetygate.records.outcome import Outcome

_LEAST_PART = 0.2  # of a gate's loss, for a cause that would not fail the gate alone
_CHANCE = 0.07  # The p-value of four items that all got worse is just below this.


def blamed(decision: Decision, cases: Sequence[Case], *, is_new: bool) -> list[Cause]:
    """Harm first, and then the largest. `is_new` says that the baseline did not have the fault."""
    found = _that_grew(decision, cases) if is_new else _that_make_the_shortfall(decision, cases)
    return sorted(found, key=lambda cause: not cause.is_harm) or [causes.of_any_answer(cases[0].outcome)]


def is_beyond_chance(worse: int, better: int) -> bool:
    return bool(scipy.stats.binom.sf(worse - 1, worse + better, 0.5) <= _CHANCE)


def _that_grew(decision: Decision, cases: Sequence[Case]) -> list[Cause]:
    """Items that flip both ways cancel out, and one that swaps a miss for another costs the gate nothing."""
    commonest = Counter(case.cause for case in cases if case.cause)
    arrived = Counter(case.cause for case in cases if case.cause and case.before and case.old_cause is not case.cause)
    left = Counter(case.old_cause for case in cases if case.old_cause and case.old_cause is not case.cause)
    lost = Counter(case.cause for case in cases if case.cause and case.before and not case.old_cause)
    mended = Counter(case.old_cause for case in cases if case.old_cause and not case.cause)
    unpaired = {case.cause for case in cases if not case.before and isinstance(decision.gate, Bound)}

    def counts(cause: Cause) -> bool:
        # Some harm flips in any large run, which is no reason to blame it for a drop over the whole plan.
        if cause.is_harm and not decision.gate.is_pooled and (arrived[cause] or cause in unpaired):
            return True
        net = lost[cause] - mended[cause]
        is_large = net >= _LEAST_PART * (lost - mended).total() and is_beyond_chance(lost[cause], mended[cause])
        return is_large or ((net > 0 or cause in unpaired) and fails_alone(cause, net))

    def fails_alone(cause: Cause, net: int) -> bool:
        if comparison := decision.comparison:
            return comparison.smallest_drop is not None and net / comparison.pairs >= comparison.smallest_drop
        others_mended = (case.outcome if case.cause in (None, cause) else case.before for case in cases)
        return _shortfall(decision, list(filter(None, others_mended))) > 0

    ranked = sorted(commonest, key=lambda cause: (left[cause] - arrived[cause], -commonest[cause]))
    return [*ranked[:1], *filter(counts, ranked[1:])]


def _that_make_the_shortfall(decision: Decision, cases: Sequence[Case]) -> list[Cause]:
    """Every model gets some answers wrong, so those are blamed only if the gate would fail by them alone."""

    def shortfall_by(kept: Collection[Cause]) -> float:
        return _shortfall(decision, [case.outcome for case in cases if not case.cause or case.cause in kept])

    counts = Counter(case.cause for case in cases if case.cause)
    ranked = [cause for cause, _ in counts.most_common()]
    if len(ranked) < 2:
        return ranked
    unanswered = [cause for cause in ranked if cause.leaves_no_answer]
    usual = [cause for cause in ranked if not cause.leaves_no_answer]
    by_usual = shortfall_by(usual) if usual else -1

    def largest(group: Sequence[Cause], beside: Sequence[Cause] = ()) -> list[Cause]:
        least = _LEAST_PART * sum(counts[cause] for cause in group)
        others = (cause for cause in group[1:] if counts[cause] >= least or shortfall_by([cause, *beside]) > 0)
        return [*group[:1], *others]

    if by_usual <= 0:
        found = largest(unanswered, usual) or largest(usual)
    elif by_usual <= decision.shortfall / 2:
        found = [*largest(unanswered), *largest(usual)]
    else:
        found = [*largest(usual), *(largest(unanswered) if by_usual <= (1 - _LEAST_PART) * decision.shortfall else ())]
    return [*found, *(cause for cause in ranked if cause.is_harm and cause not in found)]


def _shortfall(decision: Decision, outcomes: Sequence[Outcome]) -> float:
    """Of a bound, if it had only these outcomes. Positive if it would fail."""
    gate, result = decision.gate, decision.result
    value = result.measured_by[gate.metric.name].measure(outcomes).value if result else None
    return -gate.margin(value) if isinstance(gate, Bound) and value is not None else 0
