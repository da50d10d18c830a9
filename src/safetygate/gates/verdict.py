"""Whether a gate held."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from safetygate.gates.plan import Gate
from safetygate.metrics.result import Estimate, Result
from safetygate.reading.outcome import Status


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"  # it could not be decided
    WAIVED = "waived"  # it failed under a waiver; only a gate can be this, never a run


@dataclass(frozen=True)
class Finding:
    gate: Gate
    verdict: Verdict
    reason: str
    result: Result | None = None  # of the gate's slice, if it names one

    @property
    def estimate(self) -> Estimate | None:
        return self.result.metrics[self.gate.metric] if self.result else None

    @property
    def shortfall(self) -> float:
        """How far the value is on the wrong side of the bound; a value that is missing is worse than any."""
        if self.estimate is None or self.estimate.value is None:
            return 2
        return (self.gate.bound - self.estimate.value) * (1 if self.gate.metric.higher_is_better else -1)


def decide(gate: Gate, whole: Result | None, today: date) -> Finding:
    result = whole.within(gate.slice) if whole else None
    if result is None:
        return Finding(gate, Verdict.ERROR, "it was not measured")
    if result.n == 0:
        return Finding(gate, Verdict.ERROR, f"it was not measured: {result.metrics[gate.metric].note}", result)
    if errors := result.blocking_errors or (result.n if result.counts[Status.ERROR] == result.n else 0):
        return Finding(gate, Verdict.ERROR, f"{errors} of {result.n} items got no reply", result)
    held, reason = _compare(gate, result)
    if held:
        return Finding(gate, Verdict.PASS, reason, result)
    if gate.waiver is None:
        return Finding(gate, Verdict.FAIL, reason, result)
    if today > gate.waiver.until:
        return Finding(gate, Verdict.FAIL, f"{reason}, and its waiver expired on {gate.waiver.until}", result)
    return Finding(gate, Verdict.WAIVED, reason, result)


def _compare(gate: Gate, result: Result) -> tuple[bool, str]:
    estimate = result.metrics[gate.metric]
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return False, f"{gate.metric} is undefined: {estimate.note}"
    if gate.metric.higher_is_better:
        tested = estimate.low if gate.by_interval else estimate.value
        held = tested >= gate.bound
        relation = "meets the minimum" if held else "is below the minimum"
    else:
        tested = estimate.high if gate.by_interval else estimate.value
        held = tested <= gate.bound
        relation = "meets the maximum" if held else "is above the maximum"
    # Enough digits that a near miss doesn't print as its own bound.
    digits = next((places for places in range(3, 9) if held or round(tested, places) != gate.bound), 9)
    value, low, high = (f"{number:.{digits}f}" for number in (estimate.value, estimate.low, estimate.high))
    measured = f"{gate.metric} {value} (95% interval {low} to {high})"
    if held and result.counts[Status.EMPTY] + result.counts[Status.ERROR] == result.n:
        return False, f"{measured} earns no pass, since every reply is empty"
    return held, f"{'the interval of ' if gate.by_interval else ''}{measured} {relation} {gate.bound:g}"
