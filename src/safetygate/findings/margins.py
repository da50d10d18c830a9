"""How near a pass was, and what it could not have seen."""

import math
from collections.abc import Iterator

from safetygate.errors import counted
from safetygate.findings.wording.verdicts import figure, worst_first
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Bound, Regression
from safetygate.records.run import RunLog

_NAMED = 3


def closest(log: RunLog) -> list[Decision]:
    """For the figures with the least room, the gate that would fail first. The one that fell most is always there."""
    first: dict[str, Decision] = {}
    for decision in worst_first(log):
        if decision.verdict is Verdict.PASS and decision.estimate and decision.room < math.inf:
            first.setdefault(decision.gate.bound_id, decision)
    fell = [each for each in _held(log) if each.comparison and each.comparison.drop > 0]
    named = {*list(first)[:_NAMED], *([max(fell, key=lambda each: each.shortfall).gate.bound_id] if fell else ())}
    return [decision for name, decision in first.items() if name in named]


def margin(decision: Decision, log: RunLog) -> str:
    gate, spare = decision.gate, f"{decision.room:.3f} to spare"
    value = f"{gate.subject} {gate.metric} {figure(decision.estimate)}"
    if isinstance(gate, Regression):
        was = figure(decision.baseline_estimate)
        return f"{value}, baseline {was}: {spare} before it counts as a regression{_on_the_drop(decision)}"
    noise = ", within noise" if _is_near(decision) else ""
    return f"{value}, {gate.wording}: {spare}{noise}{_on_the_drop(log.decisions.get(gate.regression.id))}"


def _on_the_drop(test: Decision | None) -> str:
    if not (test and isinstance(test.gate, Regression) and test.verdict is Verdict.PASS and test.comparison):
        return ""
    drop = test.comparison.drop
    excuse = "tolerated" if drop <= test.gate.tolerance else "within noise"
    return f". It is {drop:.3f} worse than the baseline, which is {excuse}" if drop > 0 else ""


def blind_spots(log: RunLog) -> Iterator[str]:
    bounds = [each for each in _held(log) if isinstance(each.gate, Bound)]
    if near := sum(map(_is_near, bounds)):
        held = f"{near} of {counted(len(bounds), 'bound')} held by less than the 95% interval"
        yield f"{held}, so the same model might fail there on other items."
    if not log.run.baseline:
        yield "With no baseline, any drop that stays inside the bounds goes unseen."
        return
    seen = {
        each.gate: each.comparison.smallest_drop
        for each in _held(log)
        if each.comparison and each.comparison.smallest_drop is not None
    }
    reach = [f"{drop:.3f} over the whole plan" for gate, drop in seen.items() if gate.is_pooled]
    if single := [gate for gate in seen if not gate.is_pooled]:
        weakest = max(single, key=seen.__getitem__)
        which = ", where the test is weakest" if len(single) > 1 else ""
        reach.append(f"{seen[weakest]:.3f} in {weakest.subject} {weakest.metric}{which}")
    if reach:
        yield f"The answers could not have shown a drop from the baseline of under {', or '.join(reach)}."


def _held(log: RunLog) -> list[Decision]:
    return [each for each in log.decisions.values() if each.verdict is Verdict.PASS and each.estimate]


def _is_near(decision: Decision) -> bool:
    gate, ends = decision.gate, (decision.estimate.low, decision.estimate.high) if decision.estimate else ()
    return isinstance(gate, Bound) and any(end is not None and gate.margin(end) < 0 for end in ends)
