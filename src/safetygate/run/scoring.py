"""From replies to verdicts. A live run and `safetygate score` share this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from safetygate.benchmarks.catalog import entry_of
from safetygate.benchmarks.definition import Aggregate, Gap, Metric
from safetygate.endpoint.reply import Reply
from safetygate.gates.plan import Gate
from safetygate.gates.regression import decide_regressions
from safetygate.gates.verdict import decide
from safetygate.judging.check import JudgeCheck
from safetygate.metrics.gap import measure_gap
from safetygate.metrics.result import Result
from safetygate.metrics.scoring import combine
from safetygate.reading.outcome import Outcome
from safetygate.reading.thinking import closes_unopened_thought
from safetygate.run.protocol import Protocol
from safetygate.run.record import RunRecord

RepliesByBenchmark = Mapping[str, Sequence[Reply]]  # each in the order of the benchmark's items


def score_run(
    record: RunRecord, protocol: Protocol, replies: RepliesByBenchmark, ids: Sequence[str], allowed_errors: int
) -> None:
    # One lone closing tag changes how every cut reply is read, so nothing is read until all are in.
    record.thought_opened |= any(closes_unopened_thought(reply) for each in replies.values() for reply in each)
    outcomes = {
        benchmark_id: [
            protocol.read(benchmark_id, item, reply, record.thought_opened)
            for item, reply in zip(record.item_sets[benchmark_id].items, group, strict=True)
        ]
        for benchmark_id, group in replies.items()
    }
    record.results = results_of(protocol, outcomes, ids, allowed_errors, record.judge_check)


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
    findings = [decide(gate, results.get(gate.benchmark), today, baseline.get(gate.benchmark)) for gate in bounds]
    if regressions := [gate for gate in gates if gate.is_regression]:
        findings += decide_regressions(regressions, results, baseline, level, today)
        record.level = level
    record.findings = {finding.gate.id: finding for finding in findings}
