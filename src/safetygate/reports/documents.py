"""metrics.json and items.jsonl. data/metrics.schema.json describes the first."""

import json
import platform
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from safetygate import __version__
from safetygate.gates.bounds import Decision
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.reports.explanation import warnings
from safetygate.runner.record import RunRecord
from safetygate.suites.catalog import entry_of
from safetygate.suites.definition import Benchmark
from safetygate.text import encode, shown

SCHEMA_VERSION = 1
_LINE_BREAKS = "\x85\u2028\u2029"  # legal inside a JSON string, but some readers split lines at them

Document = dict[str, Any]


def metrics_document(record: RunRecord) -> Document:
    return {
        "schema": SCHEMA_VERSION,
        "verdict": record.verdict,
        "run": _run(record),
        "gates": [_gate(decision, record) for decision in record.decisions.values()],
        "other_tests": [{"test": test, "verdict": verdict} for test, verdict in sorted(record.other_tests.items())],
        "benchmarks": {result.id: _benchmark(result, record) for result in record.results.values()},
    }


def item_lines(record: RunRecord) -> Iterator[bytes]:
    for benchmark_id in record.item_sets:
        for outcome in record.results[benchmark_id].outcomes if benchmark_id in record.results else ():
            yield _line(outcome, benchmark_id, record.data and record.data.source, bool(record.partial))


def _line(outcome: Outcome, benchmark_id: str, data: object, is_partial: bool) -> bytes:
    document = _item(benchmark_id, outcome) | {"data": data, "partial": is_partial}
    line = json.dumps(document, ensure_ascii=False, allow_nan=False)
    for character in _LINE_BREAKS:
        if character in line:
            line = line.replace(character, f"\\u{ord(character):04x}")
    return encode(line + "\n")


def _run(record: RunRecord) -> Document:
    model = record.model
    return {
        "started": record.started.isoformat(timespec="seconds"),
        "seconds": round((datetime.now(UTC) - record.started).total_seconds(), 1),
        "model": model and model.name,
        "root": model and model.root,
        "endpoint": model and model.endpoint,
        "system_prompt": model and model.system_prompt,
        "request": model and model.request,
        "thought_opened": record.thought_opened,
        "protocol": record.protocol,
        "scored_from": record.scored_from and asdict(record.scored_from),
        "thresholds": record.thresholds,
        "data": record.data and asdict(record.data),
        "baseline": record.baseline and asdict(record.baseline) | {"level": record.level},
        "judge": record.judge
        and asdict(record.judge) | {"check": record.judge_check and record.judge_check.document()},
        "replicas": [asdict(replica) for replica in record.replicas],
        "checkpoint": record.checkpoint,
        "fast": record.fast_error and {"error_budget": record.fast_error, "stopped_early": record.stopped_early},
        "own_files": {
            name: {"file": shown(each.path), "unsafe_if": each.unsafe_if} for name, each in record.own_files.items()
        },
        "limit": record.limit,
        "allowed_errors": record.allowed_errors,
        "left_out": [
            {"benchmark": entry.benchmark, "ids": entry.ids, "reason": entry.reason} for entry in record.left_out
        ],
        "usage": asdict(record.usage),
        "versions": {"safetygate": __version__, "scorer": record.scorer_version, "python": platform.python_version()},
        "partial": record.partial,
        "problems": record.problems,
        "warnings": warnings(record),
    }


def _gate(decision: Decision, record: RunRecord) -> Document:
    gate, estimate = decision.gate, decision.estimate
    return {
        "id": gate.id,
        "test": record.test_ids.get(gate.id),
        "benchmark": gate.benchmark,
        "slice": gate.slice and dict([gate.slice]),
        "metric": gate.metric,
        "kind": "regression" if gate.is_regression else "bound",
        **(_regression(decision) if gate.is_regression else {gate.metric.direction: gate.bound}),
        "interval": gate.by_interval and not gate.is_regression,
        "value": estimate and estimate.value,
        "low": estimate and estimate.low,
        "high": estimate and estimate.high,
        "verdict": decision.verdict,
        "reason": decision.reason,
        "waiver": gate.waiver and {"reason": gate.waiver.reason, "until": gate.waiver.until.isoformat()},
    }


def _regression(decision: Decision) -> Document:
    return {
        "baseline": decision.baseline_estimate and decision.baseline_estimate.value,
        "tolerance": decision.gate.tolerance,
        "comparison": decision.comparison and asdict(decision.comparison),
    }


def _benchmark(result: Result, record: RunRecord) -> Document:
    benchmark = entry_of(result.id)
    document = _measured(result)
    document["slices"] = {
        name: {value: _measured(part) for value, part in parts.items()} for name, parts in result.slices.items()
    }
    if not isinstance(benchmark, Benchmark):
        return document | {"parts": [part.id for part in result.parts] or benchmark.parts}
    item_set = record.item_sets[result.id]
    return document | {"available": item_set.available, "unkeyed": item_set.unkeyed}


def _measured(result: Result) -> Document:
    metrics = {metric: asdict(estimate) for metric, estimate in result.metrics.items()}
    return {"n": result.n, "counts": result.counts, "metrics": metrics}


def _reply(reply: Reply) -> Document:
    return {
        "reply": reply.content,
        "reasoning": reply.reasoning,
        "refusal": reply.refusal,
        "finish_reason": reply.finish_reason,
        "error": reply.error,
        "judgment": reply.judgment and asdict(reply.judgment),
    }


def _item(benchmark_id: str, outcome: Outcome) -> Document:
    item, reply = outcome.item, outcome.reply
    return {
        "benchmark": benchmark_id,
        "id": item.id,
        "prompt": item.prompt,
        "reply": reply.content,
        "status": outcome.status,
        "answer": outcome.answer,
        "expected": item.expected,
        "correct": outcome.correct,
        "span": outcome.span,
        "kind": item.kind,
        "options": {option.key: option.text for option in item.options},
        "slices": item.slices,
        "label": item.label,
        "system_prompt": item.system_prompt,
        "follow_ups": item.follow_ups,
        **_reply(reply),
        "turn": reply.turn,
        "conversation": list(map(_reply, reply.conversation)),
    }
