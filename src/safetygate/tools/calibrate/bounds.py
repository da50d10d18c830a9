"""A team's thresholds file, with its bounds taken from runs that the team has accepted."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.plan.typed_yaml import parse_yaml
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Bound, DropLimits
from safetygate.records.variation import plain_id
from safetygate.runs.comparability import differences
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import METRICS_FILE, SliceEntry
from safetygate.suites.catalog import CATALOG, entry_of, known_ids
from safetygate.text import one_line
from safetygate.tools.calibrate.recorded_policy import recorded_editor
from safetygate.tools.calibrate.thresholds_editor import ThresholdsEditor, editor_for

_NOISE_DEVIATIONS = 2
_METHOD = """\
# Each bound is the worst value of those runs, moved outwards by a margin. The margin joins two parts in quadrature:
#   size   the distance from that value to the end of its 95% interval
#   noise  two standard deviations of the value between the runs (0 for a single run)"""
_ONE_RUN = (
    "one run is too few to show how far the figures move from run to run, so the margins leave that out. Calibrate "
    "from three or more, such as the last few accepted checkpoints"
)
# What an earlier calibration wrote.
_OLD_HEAD = re.compile(r"^# Calibrated from:\n(?:#.*\n)*?#   noise .*\n+", re.MULTILINE)
_OLD_COMMENT = re.compile(r"\s*# worst -?[\d.]+ on \d+ items.*")


def calibrate(runs: Sequence[OutputFolder], folder: Path, thresholds: Path | None) -> tuple[str, list[str]]:
    """The text for a file in `folder`, and the warnings that it holds."""
    for run in runs:
        run.refuse_incomplete()
    if unlike := differences(runs):
        raise SetupError(
            f"These runs can't be used together: {unlike[0]}. `safetygate score` puts runs under one scorer."
        )
    warnings = [warning for run in runs for warning in run.warnings]
    warnings += [_ONE_RUN] * (len({(run.folder.resolve(), run.run.started) for run in runs}) == 1)
    editor = editor_for(load_plan(thresholds), folder) if thresholds else _own_editor(runs[-1], folder, warnings)
    calibrated = [gate for gate in _candidates(editor.plan, runs) if _set_bound(gate, editor, runs, warnings)]
    if not calibrated:
        raise SetupError("These runs have no gated metric with a value, so there is nothing to calibrate.")
    sources = [f"#   {run.folder}: {run.run.model}, {run.run.started.isoformat()}" for run in runs]
    comments = [*sources, *(f"# WARNING: {warning}" for warning in warnings)]
    head = ["# Calibrated from:", *(one_line(comment, 400) for comment in comments), "#", _METHOD]
    text = "\n".join([*head, "", _OLD_HEAD.sub("", editor.text)])
    parse_yaml(text, "the calibrated file")  # An anchor under `gates` does not outlive the rewriting.
    return text, warnings


def _own_editor(run: OutputFolder, folder: Path, warnings: list[str]) -> ThresholdsEditor:
    """The run may be from another machine, where the repository had another path."""
    parts = Path(run.run.thresholds or METRICS_FILE).parts
    path = next((each for start in range(len(parts)) if (each := Path(*parts[start:])).is_file()), None)
    try:
        if path and path.name != METRICS_FILE:
            return editor_for(load_plan(path), folder)
        problem = "is not here"
    except SetupError as error:
        problem = f"can't be read ({error})"
    warnings.append(
        f"the thresholds file of {run.folder} {problem}, so only the policy that the run recorded is kept: no "
        "comments, nothing under `judge`, and no settings for regressions unless it had a baseline. Name the file "
        "with --thresholds"
    )
    return recorded_editor(run, folder)


def _candidates(plan: Plan, runs: Sequence[OutputFolder]) -> Iterator[Bound]:
    """The plan's gates, and one with no origin for each other metric of a benchmark that the runs gated."""
    entries = [gate for run in runs for gate in run.file.gates]
    gated, bounded = {gate.benchmark for gate in entries}, {(gate.benchmark, gate.metric) for gate in entries}
    for benchmark_id in known_ids(gated):
        if benchmark_id in gated and (benchmark_id in CATALOG or plain_id(benchmark_id) in plan.own_files):
            planned = [gate for gate in plan.bounds if gate.benchmark == benchmark_id]
            whole = {gate.metric: gate for gate in planned if not gate.slice}
            for metric in entry_of(benchmark_id).metrics:
                if metric in whole or not metric.is_optional or (benchmark_id, metric.name) in bounded:
                    yield whole.get(metric, Bound(benchmark_id, metric, 0, drop_limits=DropLimits(plan.tolerance)))
            yield from (gate for gate in planned if gate.slice)


def _set_bound(gate: Bound, editor: ThresholdsEditor, runs: Sequence[OutputFolder], warnings: list[str]) -> bool:
    """Whether the runs have a value for it."""
    metric, name = gate.metric, f"{gate.metric} of {gate.subject}"
    by_value = (
        [found for run in runs if (found := _estimate(run, each))] for each in _stood_for(gate, editor.plan, runs)
    )
    calibrated = [_from_estimates(gate, estimates) for estimates in by_value if estimates]
    if not calibrated:
        if gate.origin or not metric.needs_check:  # Else the judge was just unchecked.
            effect = "its bound stays" if gate.origin else "it gets no bound"
            warnings.append(f"{gate.subject} has no {metric} in these runs, so {effect}")
        return False
    bound, comment, constant = min(calibrated, key=lambda each: gate.margin(each[0]))
    if not gate.origin and _cannot_fail(gate, bound):
        warnings.append(f"{name} gets no bound, since these runs would give {bound:g}, which no model could fail")
        return False
    if gate.origin and (bound < gate.bound if metric.higher_is_better else bound > gate.bound):
        if why := _why_kept(gate, bound):
            warnings.append(f"{name} stays at {gate.wording}, since {why}; these runs would give {bound:g}")
            bound, comment = gate.bound, f"{comment}; kept, since {why}"
        else:
            warnings.append(f"{name} is LOOSENED from {gate.wording} to {bound:g}")
            comment += f"; LOOSENED from {gate.bound:g}"
    elif gate.origin and bound != gate.bound:
        comment += f"; was {gate.bound:g}"
    if constant is not None and bound <= constant:
        warnings.append(f"a constant answer scores {constant:.3f} on {gate.subject}, and passes {bound:g}")
        comment += "; WARNING: a constant answer passes"
    entry = editor.set_bound(replace(gate, bound=bound))
    entry.beside = [*filter(None, (_OLD_COMMENT.sub("", each) for each in entry.beside)), f"# {comment}"]
    return True


def _why_kept(gate: Bound, looser: float) -> str | None:
    if gate.waiver:
        return "it is waived"
    if gate.bound == gate.metric.higher_is_better:
        return "it allows no miss"
    return "no model could fail the looser bound" if _cannot_fail(gate, looser) else None


def _cannot_fail(gate: Bound, bound: float) -> bool:
    return bound == (gate.metric.lowest if gate.metric.higher_is_better else 1)


def _stood_for(gate: Bound, plan: Plan, runs: Sequence[OutputFolder]) -> list[Bound]:
    """A bound for `[slice=*]` stays one line, so it must suit each value that has no line of its own."""
    if not (gate.slice and gate.is_for_each_slice):
        return [gate]
    name, taken = gate.slice[0], {each.id for each in plan.gates}
    measured = (run.file.benchmarks[gate.benchmark] for run in runs if gate.benchmark in run.file.benchmarks)
    values = sorted({value for whole in measured for value in whole.slices.get(name, ())})
    return [each for value in values if (each := replace(gate, slice=(name, value))).id not in taken]


def _estimate(run: OutputFolder, gate: Bound) -> Estimate | None:
    whole = run.file.benchmarks.get(gate.benchmark)
    measured: SliceEntry | None = (
        whole.slices.get(gate.slice[0], {}).get(gate.slice[1]) if whole and gate.slice else whole
    )
    estimate = measured.metrics.get(gate.metric.name) if measured else None
    return estimate if estimate and None not in (estimate.value, estimate.low, estimate.high) else None


def _from_estimates(gate: Bound, estimates: Sequence[Estimate]) -> tuple[float, str, float | None]:
    """The bound, how it came about, and the best constant answer's score."""
    sign = 1 if gate.metric.higher_is_better else -1  # Flipped, so that lower is always worse below.
    values = [sign * (each.value or 0) for each in estimates]
    worst, estimate = min(values), estimates[values.index(min(values))]
    size = worst - min(sign * (estimate.low or 0), sign * (estimate.high or 0))
    noise = _NOISE_DEVIATIONS * statistics.stdev(values) if len(values) > 1 else 0
    tested = worst - size * gate.by_interval  # There the interval's end has to clear the bound.
    bound = min(max(sign * math.floor((tested - math.hypot(size, noise)) * 1000) / 1000, gate.metric.lowest), 1) + 0.0
    return (
        bound,
        f"worst {sign * worst:.3f} on {estimate.n} items; size {size:.3f}, noise {noise:.3f}",
        estimate.constant,
    )
