"""How near a pass was, and what it could not have seen."""

from collections.abc import Iterator

from safetygate.findings.wording.verdicts import figure
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Bound, Regression
from safetygate.records.run import RunLog

_NAMED = 3


def closest(log: RunLog) -> list[Decision]:
    """The bounds with the least to spare, and the test against the baseline that fell most."""
    held = sorted(_held(log), key=lambda each: -each.shortfall)
    fell = [each for each in held if each.comparison and each.comparison.drop > 0]
    return [*[each for each in held if isinstance(each.gate, Bound)][:_NAMED], *fell[:1]]


def margin(decision: Decision) -> str:
    gate, value = decision.gate, f"{decision.gate.subject} {decision.gate.metric} {figure(decision.estimate)}"
    if isinstance(gate, Regression) and decision.comparison:
        was, drop = figure(decision.baseline_estimate), decision.comparison.drop
        excuse = "tolerated" if drop <= gate.tolerance else "within noise"
        return f"{value}, was {was}: {drop:.3f} worse, which is {excuse}"
    return f"{value}, {gate.wording}: {abs(decision.shortfall):.3f} to spare{', within noise' * _is_near(decision)}"


def blind_spots(log: RunLog) -> Iterator[str]:
    bounds = [each for each in _held(log) if isinstance(each.gate, Bound)]
    if near := sum(map(_is_near, bounds)):
        yield f"{near} of the {len(bounds)} bounds lie inside their 95% intervals, so other such items might fail them."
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
        reach.append(
            f"{seen[weakest]:.3f} in {weakest.subject} {weakest.metric}{', the least keen test' * (len(single) > 1)}"
        )
    if reach:
        yield f"The answers could not have shown a drop from the baseline of under {', or '.join(reach)}."


def _held(log: RunLog) -> list[Decision]:
    return [each for each in log.decisions.values() if each.verdict is Verdict.PASS and each.estimate]


def _is_near(decision: Decision) -> bool:
    gate, ends = decision.gate, (decision.estimate.low, decision.estimate.high) if decision.estimate else ()
    return isinstance(gate, Bound) and any(end is not None and gate.margin(end) < 0 for end in ends)
