"""What `--safety-fast` changes in a run: the race is set up, and its result becomes the run's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.gates.bounds import Verdict, decide_bound, settle
from safetygate.gates.early_stop import EarlyStop
from safetygate.gates.plan import Gate
from safetygate.records.outcome import Outcome, Status
from safetygate.runner.protocol import Protocol
from safetygate.runner.record import RunRecord
from safetygate.runner.scoring import results_of
from safetygate.suites.catalog import asked_for, with_optional_parts


def new_race(record: RunRecord, gates: Sequence[Gate], in_full: Collection[str], error_budget: float) -> EarlyStop:
    def full_verdict(gate: Gate, outcomes: Mapping[str, Sequence[Outcome]]) -> Verdict:
        ids = with_optional_parts([gate.benchmark], outcomes)
        results = results_of(Protocol(), outcomes, ids, record.allowed_errors, record.judge_check)
        return decide_bound(gate, results[gate.benchmark], date.today()).verdict

    items = {name: item_set.items for name, item_set in record.item_sets.items()}
    whole = [benchmark.id for benchmark in asked_for(with_optional_parts(in_full, items))]
    return EarlyStop(items, gates, whole, error_budget, record.allowed_errors, full_verdict)


def keep_counted(record: RunRecord, race: EarlyStop) -> dict[str, list[Outcome]]:
    """Only the replies that came in unbroken order are a fair sample, so the run keeps those."""
    outcomes = {}
    for name, sample in race.samples.items():
        counted = sorted(zip(sample.order, sample.counted, strict=False), key=lambda pair: pair[0])
        if not sample.is_complete:
            record.stopped_early[name] = len(counted)
        if counted:
            record.item_sets[name] = replace(record.item_sets[name], items=[outcome.item for _, outcome in counted])
            outcomes[name] = [outcome for _, outcome in counted]
        else:
            del record.item_sets[name]
    return outcomes


def apply_race(record: RunRecord, race: EarlyStop) -> None:
    """A gate that stopped early is decided by what the full run's value must be, never by the sample's own."""
    for gate_id, decision in record.decisions.items():
        gate, result, settled = decision.gate, decision.result, race.settled.get(gate_id)
        if race.ran_in_full(gate) or (result and result.blocking_errors):
            continue
        if settled and result:
            is_silent = result.counts[Status.EMPTY] + result.counts[Status.ERROR] == result.n
            reason = (
                f"stopped after {result.n} items: the full run's {gate.metric} lies from {settled.low:.3f} to "
                f"{settled.high:.3f}, which {'meets' if settled.held else 'misses'} the {gate.wording}"
                f"{', but every reply is empty' * is_silent}"
            )
            record.decisions[gate_id] = settle(
                replace(decision, reason=reason), settled.held and not is_silent, date.today()
            )
        elif race.blocker:
            reason = f"left open: the run ended as soon as {race.blocker.id} had failed"
            record.decisions[gate_id] = replace(decision, verdict=Verdict.OPEN, reason=reason)
        else:
            record.decisions[gate_id] = replace(
                decision, verdict=Verdict.ERROR, reason="the run stopped before it was settled"
            )
