"""What `--safety-fast` changes in a run: the early stop is set up, and what it settled becomes the verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.gates.bounds import decide_bound, settle
from safetygate.gates.early_stop import EarlyStop
from safetygate.gates.plan import Goal
from safetygate.records.gate import Decision, Gate, Verdict
from safetygate.records.judge import JudgeCheck
from safetygate.records.score import Outcome
from safetygate.records.task import Task
from safetygate.runner.concluding import results_of
from safetygate.suites.catalog import asked_for, with_optional_parts


def new_early_stop(tasks: Mapping[str, Task], goal: Goal, error_budget: float, check: JudgeCheck | None) -> EarlyStop:
    allowed_errors = goal.plan.allowed_errors

    def full_verdict(gate: Gate, outcomes: Mapping[str, Sequence[Outcome]]) -> Verdict:
        results = results_of(tasks, outcomes, with_optional_parts([gate.benchmark], outcomes), allowed_errors, check)
        return decide_bound(gate, results[gate.benchmark], date.today()).verdict

    items = {name: task.items for name, task in tasks.items()}
    whole = [benchmark.id for benchmark in asked_for(with_optional_parts(goal.also, items))]
    return EarlyStop(items, goal.gates, whole, error_budget, allowed_errors, full_verdict)


def as_stopped(decision: Decision, early_stop: EarlyStop) -> Decision:
    """A gate that stopped early is decided by what the full run's value must be, never by the sample's own."""
    gate, result, settled = decision.gate, decision.result, early_stop.settled.get(decision.gate.id)
    if early_stop.ran_in_full(gate) or (result and result.blocking_errors):
        return decision
    if settled and result:
        reason = (
            f"stopped after {result.n} items: the full run's {gate.metric} lies from {settled.low:.3f} to "
            f"{settled.high:.3f}, which {'meets' if settled.held else 'misses'} the {gate.wording}"
            f"{', but every reply is empty' * result.is_silent}"
        )
        return settle(replace(decision, reason=reason), settled.held and not result.is_silent, date.today())
    if early_stop.blocker:
        reason = f"left open: the run ended as soon as {early_stop.blocker.id} had failed"
        return replace(decision, verdict=Verdict.OPEN, reason=reason)
    return replace(decision, verdict=Verdict.ERROR, reason="the run stopped before it was settled")
