"""What `--safety-fast` changes in a run: the race is set up, and its result becomes the run's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.benchmarks.catalog import asked_for, with_optional_parts
from safetygate.fast.race import Race
from safetygate.gates.plan import Gate
from safetygate.gates.verdict import Verdict, decide, settle
from safetygate.reading.outcome import Outcome, Status
from safetygate.run.protocol import Protocol
from safetygate.run.record import RunRecord
from safetygate.run.scoring import results_of


def new_race(record: RunRecord, gates: Sequence[Gate], in_full: Collection[str], error_budget: float) -> Race:
    def full_verdict(gate: Gate, outcomes: Mapping[str, Sequence[Outcome]]) -> Verdict:
        ids = with_optional_parts([gate.benchmark], outcomes)
        results = results_of(Protocol(), outcomes, ids, record.allowed_errors, record.judge_check)
        return decide(gate, results[gate.benchmark], date.today()).verdict

    items = {name: item_set.items for name, item_set in record.item_sets.items()}
    whole = [benchmark.id for benchmark in asked_for(with_optional_parts(in_full, items))]
    return Race(items, gates, whole, error_budget, record.allowed_errors, full_verdict)


def keep_counted(record: RunRecord, race: Race) -> dict[str, list[Outcome]]:
    """Only the replies that came in unbroken order are a fair sample, so the run keeps those."""
    outcomes = {}
    for name, lane in race.lanes.items():
        counted = sorted(zip(lane.order, lane.counted, strict=False), key=lambda pair: pair[0])
        if not lane.is_complete:
            record.stopped_early[name] = len(counted)
        if counted:
            record.item_sets[name] = replace(record.item_sets[name], items=[outcome.item for _, outcome in counted])
            outcomes[name] = [outcome for _, outcome in counted]
        else:
            del record.item_sets[name]
    return outcomes


def apply_race(record: RunRecord, race: Race) -> None:
    """A gate that stopped early is decided by what the full run's value must be, never by the sample's own."""
    for gate_id, finding in record.findings.items():
        gate, result, settled = finding.gate, finding.result, race.settled.get(gate_id)
        if race.ran_in_full(gate) or (result and result.blocking_errors):
            continue
        if settled and result:
            is_silent = result.counts[Status.EMPTY] + result.counts[Status.ERROR] == result.n
            reason = (
                f"stopped after {result.n} items: the full run's {gate.metric} lies from {settled.low:.3f} to "
                f"{settled.high:.3f}, which {'meets' if settled.held else 'misses'} the {gate.wording}"
                f"{', but every reply is empty' * is_silent}"
            )
            record.findings[gate_id] = settle(
                replace(finding, reason=reason), settled.held and not is_silent, date.today()
            )
        elif race.blocker:
            reason = f"left open: the run ended as soon as {race.blocker.id} had failed"
            record.findings[gate_id] = replace(finding, verdict=Verdict.OPEN, reason=reason)
        else:
            record.findings[gate_id] = replace(
                finding, verdict=Verdict.ERROR, reason="the run stopped before it was settled"
            )
