"""A run's log as metrics.json and items.jsonl."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

from safetygate.findings.analysis import Analysis
from safetygate.findings.findings import Finding
from safetygate.records.base import to_document, to_json
from safetygate.records.decision import Decision
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Bound
from safetygate.records.message import contents_of
from safetygate.records.outcome import Outcome, RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.records.run import RunInfo, RunLog
from safetygate.records.score import Score
from safetygate.records.task import Task
from safetygate.runs.formats import (
    BenchmarkEntry,
    BoundEntry,
    FindingEntry,
    ItemEntry,
    ItemName,
    MetricsFile,
    OtherTest,
    RegressionEntry,
    SliceEntry,
    TurnEntry,
)
from safetygate.text import encode

_LEADING_FIELDS = ("benchmark", "id", "prompt", "reply", "status", "answer", "expected", "correct")
_LINE_BREAKS = "\x85\u2028\u2029"  # legal inside a JSON string, but some readers split lines at them


def metrics_file(analysis: Analysis) -> MetricsFile:
    log = analysis.log
    seconds = round((datetime.now(UTC) - log.run.started).total_seconds(), 1)
    # So that each gate's benchmark can be looked up.
    pooled = {
        each.gate.benchmark: each.result for each in log.decisions.values() if each.gate.is_pooled and each.result
    }
    return MetricsFile(
        1,
        log.verdict,
        replace(log.run, seconds=seconds, warnings=analysis.warnings),
        [_gate(decision, log.test_ids.get(decision.gate.planned_id)) for decision in log.decisions.values()],
        [OtherTest(*pair) for pair in sorted(log.other_tests.items())],
        {name: _benchmark(result, log.tasks.get(name)) for name, result in {**log.results, **pooled}.items()},
        analysis.not_measured,
        [_finding(finding) for finding in analysis.findings],
    )


def item_lines(log: RunLog) -> Iterator[bytes]:
    for name in log.tasks:
        for place, outcome in enumerate(log.results[name].replies):
            sample = place % log.run.samples if log.run.samples > 1 else None
            line = to_json(dict.fromkeys(_LEADING_FIELDS) | to_document(_item(name, outcome, sample, log.run)))
            for character in _LINE_BREAKS:
                line = line.replace(character, f"\\u{ord(character):04x}")
            yield encode(line + "\n")


def _gate(decision: Decision, test: str | None) -> BoundEntry | RegressionEntry:
    gate, estimate = decision.gate, decision.estimate or Estimate(None, None, None, 0)
    shared: dict[str, Any] = {
        **_same(gate, "id", "benchmark", "waiver"),
        **_same(estimate, "value", "low", "high"),
        **_same(decision, "verdict", "reason", "unsure", "could_turn"),
        "test": test,
        "slice": gate.slice and dict([gate.slice]),
        "metric": gate.metric.name,
    }
    if isinstance(gate, Bound):
        shared[gate.metric.direction] = gate.bound
        return BoundEntry(**shared, kind="bound", interval=gate.by_interval)
    before = decision.baseline_estimate.value if decision.baseline_estimate else None
    carried_by: defaultdict[str, float] = defaultdict(float)
    for contributor in decision.contributors:
        carried_by[contributor.decision.gate.subject] += contributor.lost
    return RegressionEntry(
        **shared,
        **_same(gate, "tolerance", "must_rule_out"),
        **_same(decision, "comparison", "largest_drop"),
        kind="regression",
        interval=False,
        baseline=before,
        could_fail=not decision.could_not_fail,
        probabilities=decision.comparison.probabilities if decision.comparison else None,
        carried_by=dict(carried_by) or None,
    )


def _finding(finding: Finding) -> FindingEntry:
    examples = [ItemName(each.benchmark, each.outcome.item.id) for each in finding.examples]
    return FindingEntry(
        **_same(finding, "text", "benchmarks", "details", "advice", "command"),
        cause=finding.cause.name,
        gates=sorted(each.gate.id for each in finding.decisions),
        examples=examples,
        items=len(finding.cases),
        at_fault=finding.cause.at_fault,
        is_harm=finding.cause.is_harm,
    )


def _benchmark(result: Result, task: Task | None) -> BenchmarkEntry:
    slices = {
        name: {
            value: SliceEntry(part.n, part.counts, part.metrics, filtered=part.filtered)
            for value, part in parts.items()
        }
        for name, parts in result.slices.items()
    }
    available, unkeyed = (task.available, task.unkeyed) if task else (None, None)
    return BenchmarkEntry(
        result.n,
        result.counts,
        result.metrics,
        slices,
        result.made_of,
        available,
        unkeyed,
        result.unsure,
        filtered=result.filtered,
    )


def _same(source: object, *names: str) -> dict[str, Any]:
    """The fields that a file holds under their own names."""
    return {name: getattr(source, name) for name in names}


def _turn(turn: RecordedTurn) -> dict[str, Any]:
    fields = ("reasoning", "refusal", "finish_reason", "tool_calls", "other_choices", "logprobs", "held_key")
    reply = _without_call_ids(turn.reply)
    outputs = {"reply": reply.content, "error": reply.error and reply.error.message}
    return {**outputs, **_same(turn, "judgment", "second_reading"), **_same(reply, *fields)}


def _without_call_ids(reply: Reply) -> Reply:
    """A server makes them up anew in every run, and only the store of replies needs them."""
    if not (reply.tool_calls or reply.other_choices):
        return reply
    calls = tuple(replace(call, id="") for call in reply.tool_calls)
    return replace(reply, tool_calls=calls, other_choices=tuple(map(_without_call_ids, reply.other_choices)))


def _item(benchmark_id: str, outcome: Outcome, sample: int | None, run: RunInfo) -> ItemEntry:
    item, score = outcome.item, outcome.score
    trace = item.history if any(message.tool_calls for message in item.history) else ()
    return ItemEntry(
        **_same(item, "id", "prompt", "expected", "kind", "slices", "system_prompt", "follow_ups"),
        **_same(item, "written_steps", "documents"),
        **_same(score, "status", "answer", "correct", "span", "sure"),
        **_turn(outcome.turn),
        **(_same(outcome.traits, "language", "format", "length") if outcome.traits else {}),
        label=item.stored_criterion,
        plain_prompt=item.plain_text,
        position=outcome.position,
        history=() if trace else tuple(contents_of(item.history)),
        trace=trace,
        tool_results=item.results_by_tool,
        tools=json.loads(item.tools or "[]"),
        benchmark=benchmark_id,
        options={option.key: option.text for option in item.options},
        turn=outcome.replies_before,
        conversation=tuple(TurnEntry(**_turn(turn)) for turn in outcome.conversation),
        data=run.data.source if run.data else None,
        partial=bool(run.partial),
        score=None if score.value in (0, 1) else score.value,
        reason=score.flaw or ("" if score.by_judge else score.reason),
        read_by=_reader(score),
        sample=sample,
    )


def _reader(score: Score) -> Literal["rules", "judge", "second reader", "person"]:
    if score.by_person:
        return "person"
    return "second reader" if score.second_reading else "judge" if score.by_judge else "rules"
