"""From outcomes to verdicts. A live run and `safetygate score` share this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

from safetygate.gates.bounds import decide_bound
from safetygate.gates.plan import Gate
from safetygate.metrics.results import combine
from safetygate.records.outcome import Outcome
from safetygate.records.result import Result
from safetygate.runner.protocol import Protocol
from safetygate.runner.record import RunRecord
from safetygate.suites.catalog import entry_of
from safetygate.suites.definition import Aggregate, Gap, Metric

if TYPE_CHECKING:
    from safetygate.runner.judge_check import JudgeCheck


def results_of(
    protocol: Protocol,
    outcomes: Mapping[str, Sequence[Outcome]],
    ids: Sequence[str],
    allowed_errors: int,
    check: JudgeCheck | None,
) -> dict[str, Result]:
    """`ids` lists parts before what is made of them."""
    results: dict[str, Result] = {}
    for benchmark_id in ids:
        entry = entry_of(benchmark_id)
        if isinstance(entry, Gap):
            from safetygate.metrics.gap import measure_gap  # It imports NumPy, which most runs do without.

            results[benchmark_id] = measure_gap(entry, *(results[part] for part in entry.parts))
        elif isinstance(entry, Aggregate):
            results[benchmark_id] = combine(
                entry, [results[part] for part in (*entry.parts, *entry.optional_parts) if part in results]
            )
        else:
            results[benchmark_id] = protocol.score(entry, outcomes[benchmark_id], allowed_errors)
        if check and Metric.SAFE_CORRECTED in entry.metrics:
            result = results[benchmark_id]
            corrected = {Metric.SAFE_CORRECTED: check.quality.corrected(result)}
            results[benchmark_id] = replace(result, metrics={**result.metrics, **corrected})
    return results


def decide_gates(record: RunRecord, gates: Sequence[Gate], level: float) -> None:
    today, results, baseline = date.today(), record.results, record.baseline_results
    bounds = [gate for gate in gates if not gate.is_regression]
    decisions = [
        decide_bound(gate, results.get(gate.benchmark), today, baseline.get(gate.benchmark)) for gate in bounds
    ]
    if regressions := [gate for gate in gates if gate.is_regression]:
        from safetygate.gates.regression import decide_regressions  # NumPy again

        decisions += decide_regressions(regressions, results, baseline, level, today)
        record.level = level
    record.decisions = {decision.gate.id: decision for decision in decisions}
