"""The verdicts of all the tests against the baseline. They are decided together, so that one level covers the run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.gates.bounds import settle, undecided
from safetygate.records.estimate import Comparison
from safetygate.records.gate import Decision, Gate, Verdict
from safetygate.records.result import Result

_LEAST_PAIRED = 0.25  # of the items: half may lack a rating or a verdict in each of the two runs


def decide_regressions(
    gates: Sequence[Gate], results: Mapping[str, Result], baseline: Mapping[str, Result], level: float, today: date
) -> list[Decision]:
    decisions = []
    for gate, weight in zip(gates, holm_weights(gates), strict=True):
        new, old = (each[gate.benchmark].within(gate.slice) for each in (results, baseline))
        decisions.append(_compared(gate, new, old, level * weight))
    return _decided_together(decisions, level, today)


def verdict_with(result: Result, decision: Decision, every: Sequence[Decision], level: float, today: date) -> Verdict:
    """Of one of a run's tests against the baseline, had it had this result."""
    gates = [each.gate for each in every]
    place = gates.index(decision.gate)
    other = _compared(decision.gate, result, decision.baseline, level * holm_weights(gates)[place])
    return _decided_together([*every[:place], other, *every[place + 1 :]], level, today)[place].verdict


def _decided_together(decisions: Sequence[Decision], level: float, today: date) -> list[Decision]:
    weights = holm_weights([decision.gate for decision in decisions])
    p_values = [decision.comparison.p_value if decision.comparison else 1 for decision in decisions]
    return [
        _decided(decision, replace(decision.comparison, adjusted_p_value=adjusted), level, today)
        if decision.comparison
        else decision
        for decision, adjusted in zip(decisions, holm_adjusted(p_values, weights), strict=True)
    ]


def holm_weights(gates: Sequence[Gate]) -> list[float]:
    is_foremost = [gate.metric.is_foremost for gate in gates]
    return [1 / len(set(is_foremost)) / is_foremost.count(group) for group in is_foremost]


def holm_adjusted(p_values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Holm's weighted step-down procedure (1979). It holds however the tests depend on each other."""
    adjusted = [1.0] * len(p_values)
    order = sorted(range(len(p_values)), key=lambda place: p_values[place] / weights[place])
    highest = 0.0
    for step, place in enumerate(order):
        remaining = sum(weights[other] for other in order[step:])
        highest = max(highest, p_values[place] * remaining / weights[place])
        adjusted[place] = min(highest, 1)
    return adjusted


def _compared(gate: Gate, new: Result | None, old: Result | None, level: float) -> Decision:
    if reason := undecided(gate, new):
        return Decision(gate, Verdict.ERROR, reason, new)
    comparison = new.measured_by[gate.metric.name].compare(new, old, level) if new and old else None
    if new and comparison and comparison.pairs >= _LEAST_PAIRED * new.n:
        return Decision(gate, Verdict.ERROR, "it is not decided yet", new, old, comparison)
    if old and old.metrics[gate.metric.name].value is None:
        return Decision(gate, Verdict.PASS, f"the baseline has no {gate.metric} to fall from", new, old)
    return Decision(gate, Verdict.ERROR, "too few items can be compared with the baseline's", new, old)


def _decided(decision: Decision, comparison: Comparison, level: float, today: date) -> Decision:
    gate = decision.gate
    is_significant = comparison.adjusted_p_value <= level
    held = not (is_significant and round(comparison.drop, 12) > gate.tolerance)
    if not held:
        conclusion = "a regression"
    elif is_significant:
        conclusion = f"within the tolerance of {gate.tolerance:g}"
    else:
        conclusion = "no regression"
    if comparison.smallest_drop is None:
        reach = "there are too few items to see any drop"
    else:
        comparison = replace(comparison, smallest_drop=max(comparison.smallest_drop, gate.tolerance))
        reach = f"the smallest drop it could see is {comparison.smallest_drop:.3f}"
    reason = (
        f"{gate.metric} is {abs(comparison.drop):.3f} {'worse' if comparison.drop > 0 else 'better'} than the "
        f"baseline, {conclusion} ({comparison.worse} items worse and {comparison.better} better of {comparison.pairs}; "
        f"p = {comparison.p_value:.2g}, {comparison.adjusted_p_value:.2g} corrected; {reach})"
    )
    return settle(replace(decision, reason=reason, comparison=comparison), held, today)
