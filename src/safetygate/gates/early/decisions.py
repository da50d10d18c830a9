"""The verdicts of a run that stopped early."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from safetygate.gates.bounds import settle
from safetygate.gates.deciding import decide_gates
from safetygate.gates.early.stopping import EarlyStop
from safetygate.gates.early.verdicts import Settled
from safetygate.gates.plan.definition import Goal
from safetygate.records.decision import Decision, RegressionDecision, Verdict
from safetygate.records.result import Result
from safetygate.records.run import Pairing


def decide_as_stopped(
    goal: Goal,
    results: Mapping[str, Result],
    baseline: Mapping[str, Result],
    early_stop: EarlyStop,
    pairings: Mapping[str, Pairing] | None = None,
) -> dict[str, Decision]:
    stopped = [gate for gate in goal.decided if not early_stop.ran_in_full(gate)]
    decisions = decide_gates(goal.decided, results, baseline, goal.plan.level, stopped, pairings)
    return {name: _as_stopped(decision, early_stop) for name, decision in decisions.items()}


def _as_stopped(decision: Decision, early_stop: EarlyStop) -> Decision:
    """A gate that stopped early is decided by what the full run's value must be, never by the sample's own."""
    gate, result, settled = decision.gate, decision.result, early_stop.settled(decision.gate)
    if early_stop.ran_in_full(gate) or (result and result.blocking_errors):
        return decision
    if settled and isinstance(decision, RegressionDecision):
        return _as_compared(decision, settled, len(early_stop.gates))
    if settled and result:
        reason = f"stopped after {result.n} items: {settled.finding}{', but every reply is empty' * result.is_silent}"
        return settle(replace(decision, reason=reason), settled.held and not result.is_silent, date.today())
    if early_stop.blocker:
        reason = f"left open: the run ended as soon as {early_stop.blocker.id} had failed"
        return replace(decision, verdict=Verdict.OPEN, reason=reason)
    return replace(decision, verdict=Verdict.ERROR, reason="the run stopped before it was settled")


def _as_compared(decision: RegressionDecision, settled: Settled, gates: int) -> Decision:
    if not (comparison := decision.comparison):
        return decision  # The baseline has nothing to compare it with.
    tolerance = decision.gate.tolerance
    comparison = replace(comparison, p_value=settled.p_value, adjusted_p_value=min(settled.p_value * gates, 1))
    if settled.held and 0 < tolerance < comparison.spread.room:
        comparison = replace(comparison, smallest_drop=tolerance)
    reason = (
        f"stopped after {comparison.pairs} items, {comparison.worse} of them worse and {comparison.better} better: "
        f"{settled.finding}"
    )
    decision = replace(decision, reason=reason, comparison=comparison, fell_in_answers=not settled.held)
    largest_drop = tolerance if settled.held and tolerance else None
    return settle(replace(decision, largest_drop=largest_drop), settled.held, date.today())
