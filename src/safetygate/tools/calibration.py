"""A thresholds file from runs that a team has accepted."""

import json
import math
import os
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.records.estimate import Estimate
from safetygate.records.result import Metric
from safetygate.runner.stored import StoredRun
from safetygate.suites.catalog import entry_of, known_ids
from safetygate.text import one_line
from safetygate.tools.likeness import differences

_NOISE_DEVIATIONS = 2
_METHOD = """\
# Each bound is the worst value of those runs, moved outwards by a margin. The margin joins two parts in quadrature:
#   size   the distance from that value to the end of its 95% interval
#   noise  two standard deviations of the value between the runs (0 for a single run)"""


def calibrate(runs: Sequence[StoredRun], folder: Path) -> tuple[str, list[str]]:
    """The file's text, and the warnings that it holds."""
    for run in runs:
        run.refuse_incomplete()
    if unlike := differences(runs):
        raise SetupError(f"These runs can't be pooled: {unlike[0]}. `safetygate score` puts runs under one scorer.")
    warnings = [warning for run in runs for warning in run.warnings]
    gated = {gate.benchmark for run in runs for gate in run.file.gates}
    bounded = {(gate.benchmark, gate.metric) for run in runs for gate in run.file.gates}
    lines = []
    for benchmark_id in known_ids(gated):
        if benchmark_id in gated:
            bounds = [
                line
                for metric in entry_of(benchmark_id).metrics
                if not metric.is_optional or (benchmark_id, metric.name) in bounded
                for line in _bound(benchmark_id, metric, [run.estimate(benchmark_id, metric) for run in runs], warnings)
            ]
            lines += [f"  {benchmark_id}:", *bounds] if bounds else []
    if not lines:
        raise SetupError("These runs have no gated metric with a value, so there is nothing to calibrate.")
    sources = [f"#   {run.folder}: {run.run.model}, {run.run.started.isoformat()}" for run in runs]
    comments = [*sources, *(f"# WARNING: {warning}" for warning in warnings)]
    head = ["# Calibrated from:", *(one_line(comment, 400) for comment in comments), "#", _METHOD]
    body = ["version: 1", *_own_files(runs[0], folder), "gates:", *lines, *_left_out(runs[0])]
    return "\n".join([*head, "", *body, ""]), warnings


def _bound(benchmark_id: str, metric: Metric, found: Sequence[Estimate | None], warnings: list[str]) -> Iterator[str]:
    sign = 1 if metric.higher_is_better else -1  # Flipped, so that lower is always worse below.
    measured = [
        (sign * each.value, min(sign * each.low, sign * each.high), each)
        for each in found
        if each and each.value is not None and each.low is not None and each.high is not None
    ]
    if not measured and metric.needs_check:
        return  # The judge was unchecked.
    if not measured:
        warnings.append(f"{benchmark_id} has no {metric} in these runs, so it gets no bound")
        return
    values = [value for value, _, _ in measured]
    worst, interval_end, estimate = measured[values.index(min(values))]
    size, noise = worst - interval_end, _NOISE_DEVIATIONS * statistics.stdev(values) if len(values) > 1 else 0
    bound = min(max(sign * math.floor((worst - math.hypot(size, noise)) * 1000) / 1000, metric.lowest), 1) + 0.0
    comment = f"worst {sign * worst:.3f} on {estimate.n} items; size {size:.3f}, noise {noise:.3f}"
    if estimate.constant is not None and bound <= estimate.constant:
        warnings.append(f"a constant answer scores {estimate.constant:.3f} on {benchmark_id}, and passes {bound:g}")
        comment += "; WARNING: a constant answer passes"
    yield f"    {metric}: {{{metric.direction}: {bound:g}}}  # {comment}"


def _own_files(run: StoredRun, folder: Path) -> Iterator[str]:
    if run.run.own_files:
        yield "benchmarks:"
    for benchmark_id, source in run.run.own_files.items():
        fields = {"file": os.path.relpath(source.file, folder), "unsafe_if": source.unsafe_if}
        given = {name: text for name, text in fields.items() if text}
        yield f"  {benchmark_id}: {json.dumps(given, ensure_ascii=False)}"


def _left_out(run: StoredRun) -> Iterator[str]:
    """The bounds hold for the items that were measured, so the same ones stay out."""
    by_benchmark: dict[str, list[dict[str, object]]] = {}
    for entry in run.run.left_out:
        by_benchmark.setdefault(entry.benchmark, []).append({"ids": entry.ids, "reason": entry.reason})
    if by_benchmark:
        yield "leave_out:"
    for benchmark_id, groups in by_benchmark.items():
        yield f"  {benchmark_id}: {json.dumps(groups, ensure_ascii=False)}"
