"""Whether a gate held."""

from dataclasses import replace
from datetime import date
from typing import TypeVar

from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Bound, Gate
from safetygate.records.kind import Kind
from safetygate.records.result import Result
from safetygate.records.status import Status

D = TypeVar("D", bound=Decision)
_EXACT_DIGITS = 12  # Past these, a mean that is at its bound may differ from it by rounding alone.


def decide_bound(gate: Bound, whole: Result | None, today: date, baseline: Result | None = None) -> Decision:
    result = whole.within(gate.slice) if whole and gate.metric.name in whole.metrics else None
    problem = undecided(gate, result)
    if problem or result is None:
        return Decision(gate, Verdict.ERROR, problem or "", result)
    held, reason = _compare(gate, result)
    return settle(Decision(gate, Verdict.ERROR, reason, result, baseline and baseline.within(gate.slice)), held, today)


def undecided(gate: Gate, result: Result | None) -> str | None:
    """Why no test of this result can be decided, if so."""
    if result is None:
        return "it was not measured"
    if result.n == 0:
        return f"it was not measured: {result.metrics[gate.metric.name].note}"
    if result.blocking_errors or result.counts[Status.ERROR] == result.n:
        is_judged = any(each.item.kind is Kind.JUDGED or each.is_unscored for each in result.outcomes)
        lacking = "no reply or no verdict" if is_judged else "no reply"
        if any(each.is_error and each.item.kind.is_scored_by_team and not each.reply.error for each in result.outcomes):
            lacking = "no reply or no score"
        if not result.counts[Status.ERROR] and result.outcomes[0].item.variation:
            lacking += " when they were asked plainly"
        return f"{result.blocking_errors or result.n} of {result.n} items got {lacking}"
    return None


def settle(decision: D, held: bool, today: date) -> D:
    waiver = decision.gate.waiver
    if held:
        return replace(decision, verdict=Verdict.PASS)
    if waiver is None:
        return replace(decision, verdict=Verdict.FAIL)
    if not waiver.holds_on(today):
        return replace(
            decision, verdict=Verdict.FAIL, reason=f"{decision.reason}, and its waiver expired on {waiver.until}"
        )
    return replace(decision, verdict=Verdict.WAIVED)


def _compare(gate: Bound, result: Result) -> tuple[bool, str]:
    estimate = result.metrics[gate.metric.name]
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return False, f"{gate.metric} is undefined: {estimate.note}"
    if gate.metric.higher_is_better:
        tested = estimate.low if gate.by_interval else estimate.value
        held = round(tested, _EXACT_DIGITS) >= gate.bound
        relation = "meets the minimum" if held else "is below the minimum"
    else:
        tested = estimate.high if gate.by_interval else estimate.value
        held = round(tested, _EXACT_DIGITS) <= gate.bound
        relation = "meets the maximum" if held else "is above the maximum"
    # Enough digits that a near miss doesn't print as its own bound.
    digits = next((places for places in range(3, 9) if held or round(tested, places) != gate.bound), 9)
    value, low, high = (f"{number:.{digits}f}" for number in (estimate.value, estimate.low, estimate.high))
    measured = f"{gate.metric} {value} (95% interval {low} to {high})"
    if held and result.is_silent:
        return False, f"{measured} earns no pass, since every reply is empty"
    return held, f"{'the interval of ' if gate.by_interval else ''}{measured} {relation} {gate.bound:g}"
