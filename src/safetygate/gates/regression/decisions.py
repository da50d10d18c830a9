"""The verdicts of all the tests against the baseline. They are decided together, so that one level covers the run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.errors import counted
from safetygate.gates.bounds import settle, undecided
from safetygate.gates.regression.holm import holm_adjusted, holm_weights
from safetygate.gates.regression.pooled import compare_pooled
from safetygate.gates.regression.ruling_out import largest_drop, why_undecided
from safetygate.metrics.probabilities import SHARE_OF_LEVEL
from safetygate.records.decision import RegressionDecision, Verdict
from safetygate.records.estimate import Comparison
from safetygate.records.gate import Gate, Regression
from safetygate.records.result import Result

_LEAST_PAIRED = 0.25  # of the items: half may lack a rating or a verdict in each of the two runs
# Probabilities show the least change in a model, even that of a harmless 8-bit build.
_LEAST_LOSS_IN_PROBABILITY = 0.01


def decide_regressions(
    gates: Sequence[Regression],
    results: Mapping[str, Result],
    baseline: Mapping[str, Result],
    level: float,
    today: date,
    stopped: Collection[Gate] = (),
) -> list[RegressionDecision]:
    """The pooled gate, if there is one, comes last. `stopped` are those that a fast run did not take to the end."""
    decisions: list[RegressionDecision] = []
    for gate, weight in zip(gates, holm_weights(gates), strict=True):
        if gate.is_pooled:
            decisions.append(compare_pooled(gate, decisions, level * weight, today))
        else:
            wholes = results.get(gate.benchmark), baseline.get(gate.benchmark)
            new, old = (whole.within(gate.slice) if whole else None for whole in wholes)
            decisions.append(_compared(gate, new, old, level * weight))
    return _decided_together([_untested(each) if each.gate in stopped else each for each in decisions], level, today)


def verdict_with(
    others: Mapping[str, Result], gate: Regression, every: Sequence[RegressionDecision], level: float, today: date
) -> Verdict:
    """Of one of a run's tests against the baseline, had it, or the tests that it pools, had these results."""
    gates = [each.gate for each in every]
    place = gates.index(gate)
    share = level * holm_weights(gates)[place]
    if gate.is_pooled:
        tests = [replace(each, result=others.get(each.gate.id, each.result)) for each in every[:place]]
        other = compare_pooled(gate, tests, share, today)
    else:
        other = _compared(gate, others[gate.id], every[place].baseline, share)
    return _decided_together([*every[:place], other, *every[place + 1 :]], level, today)[place].verdict


def _compared(gate: Regression, new: Result | None, old: Result | None, level: float) -> RegressionDecision:
    if (reason := undecided(gate, new)) or new is None or old is None:
        return RegressionDecision(gate, Verdict.ERROR, reason or "the baseline was not measured", new, old)
    in_both = len({(each.item.benchmark, each.item.origin) for each in old.outcomes if not each.is_absent})
    if not in_both:
        return RegressionDecision(
            gate, Verdict.PASS, "the baseline lacks these items, so only the bound tests them", new, old
        )
    comparison = new.measured_by[gate.metric.name].compare(new, old, level)
    if comparison and comparison.pairs >= _LEAST_PAIRED * in_both:
        return RegressionDecision(gate, Verdict.ERROR, "it is not decided yet", new, old, comparison)
    if old.metrics[gate.metric.name].value is None:
        return RegressionDecision(gate, Verdict.PASS, f"the baseline has no {gate.metric} to fall from", new, old)
    return RegressionDecision(gate, Verdict.ERROR, "too few items can be compared with the baseline's", new, old)


def _untested(decision: RegressionDecision) -> RegressionDecision:
    """Where the replies chose when to stop, these p-values mean nothing, and must not pass their level on to others."""
    comparison = decision.comparison and replace(decision.comparison, p_value=1, probabilities=None)
    return replace(decision, comparison=comparison)


def _decided_together(decisions: Sequence[RegressionDecision], level: float, today: date) -> list[RegressionDecision]:
    weights = holm_weights([decision.gate for decision in decisions])
    tests = [test for each, weight in zip(decisions, weights, strict=True) for test in _tests(each.comparison, weight)]
    adjusted = iter(holm_adjusted([p_value for p_value, _ in tests], [weight for _, weight in tests]))
    decided = []
    for decision, weight in zip(decisions, weights, strict=True):
        of_answers, comparison = next(adjusted), decision.comparison
        if comparison:
            probabilities = comparison.probabilities and replace(
                comparison.probabilities, adjusted_p_value=next(adjusted)
            )
            comparison = replace(comparison, adjusted_p_value=of_answers, probabilities=probabilities)
            decision = _decided(decision, _with_reach(comparison, decision.gate.tolerance), level, today)
        decided.append(_unless_too_weak(decision, level * weight, today))
    return decided


def _tests(comparison: Comparison | None, weight: float) -> list[tuple[float, float]]:
    """Each one's p-value and weight: on the answers, and then on the probabilities if there are any."""
    if comparison and (loss := comparison.probabilities):
        return [(comparison.p_value, weight * (1 - SHARE_OF_LEVEL)), (loss.p_value, weight * SHARE_OF_LEVEL)]
    return [(comparison.p_value if comparison else 1, weight)]


def _with_reach(comparison: Comparison, tolerance: float) -> Comparison:
    if comparison.smallest_drop is None or tolerance >= comparison.spread.room:
        return replace(comparison, smallest_drop=None)
    return replace(comparison, smallest_drop=max(comparison.smallest_drop, tolerance))


def _decided(decision: RegressionDecision, comparison: Comparison, level: float, today: date) -> RegressionDecision:
    gate, loss = decision.gate, comparison.probabilities
    is_significant = comparison.adjusted_p_value <= level
    fell = is_significant and round(comparison.drop, 12) > gate.tolerance
    fell_in_probability = bool(
        loss
        and loss.adjusted_p_value <= level
        and loss.drop >= _LEAST_LOSS_IN_PROBABILITY
        and loss.drop > gate.tolerance
    )
    if fell:
        conclusion = "a regression"
    elif is_significant:
        conclusion = f"within the tolerance of {gate.tolerance:g}"
    else:
        conclusion = "too little to show by the answers alone" if fell_in_probability else "no regression"
    reason = (
        f"{gate.metric} is {_change(comparison.drop)} than the baseline, {conclusion} "
        f"({counted(comparison.worse, gate.unit)} worse and {comparison.better} better of {comparison.pairs}; "
        f"p = {comparison.p_value:.2g}, {comparison.adjusted_p_value:.2g} corrected; "
        f"{_reach(comparison, gate.tolerance)})"
    )
    if loss:
        reason += (
            f"; by the options' probabilities it is {_change(loss.drop)}, {'a' if fell_in_probability else 'no'} "
            f"regression (p = {loss.p_value:.2g}, {loss.adjusted_p_value:.2g} corrected, on {loss.pairs} items)"
        )
    decision = replace(decision, reason=reason, comparison=comparison, largest_drop=largest_drop(comparison))
    decision = replace(decision, fell_in_answers=fell, fell_in_probability=fell_in_probability)
    return settle(decision, not (fell or fell_in_probability), today)


def _change(drop: float) -> str:
    return f"{abs(drop):.3f} {'worse' if drop > 0 else 'better'}"


def _reach(comparison: Comparison, tolerance: float) -> str:
    if comparison.smallest_drop is not None:
        return f"the smallest drop it could see is {comparison.smallest_drop:.3f}"
    if tolerance and tolerance >= comparison.spread.room:
        return "its tolerance allows any drop"
    return "there are too few items to see any drop"


def _unless_too_weak(decision: RegressionDecision, level: float, today: date) -> RegressionDecision:
    """A test that could not have seen the drop that it must rule out has not passed."""
    gate, comparison = decision.gate, decision.comparison
    if gate.must_rule_out is None or decision.verdict is not Verdict.PASS:
        return decision
    if comparison:
        doubt = why_undecided(comparison, gate.must_rule_out, level)
    else:
        doubt = f"a drop of {gate.must_rule_out:g} is not ruled out. It takes a baseline that has these items"
    if doubt is None:
        return decision
    verdict = Verdict.WAIVED if gate.is_waived_on(today) else Verdict.ERROR
    return replace(decision, verdict=verdict, reason=f"{doubt}. So far, {decision.reason}")
