"""Scoring stored replies again, with no request: an output folder's, or those in a dump of the original tool."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.deciding import decide_gates
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import default_thresholds, load_plan
from safetygate.reading.view.thinking import ChatTemplate, closes_unopened_thought, holds_thinking
from safetygate.records.decision import Verdict
from safetygate.records.run import RunInfo, RunLog, ScoredFrom
from safetygate.records.settings import DataSource
from safetygate.runner import partial_runs
from safetygate.runner.assembly import AskedRows, assemble
from safetygate.runner.judge_setup import read_check, require_quality, require_same_judge
from safetygate.runner.preparation import data_info, under_plan
from safetygate.runner.rescoring_baseline import against_baseline
from safetygate.runs import dumps
from safetygate.runs.documents import damage_reported
from safetygate.runs.formats import ITS_TEST, METRICS_FILE, BenchmarkEntry
from safetygate.runs.labels_file import read_labels
from safetygate.runs.output_folder import WITHOUT_ITS_BASELINE, OutputFolder, open_folder
from safetygate.runs.recorded_plan import recorded_plan
from safetygate.runs.replay import Recorded, score_recorded, under_template
from safetygate.suites.catalog import asked_for, derivable_from
from safetygate.suites.own.scorers import Loaded, load_scorer
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED, passed_over_as_published, refuse_uncovered
from safetygate.suites.results import results_of


@dataclass(frozen=True)
class _Job:
    """The replies to score again, and under what."""

    run: RunInfo  # as far as it still holds
    recorded: Mapping[str, Recorded]  # by benchmark
    plan: Plan
    entries: Mapping[str, BenchmarkEntry] = field(default_factory=dict)
    other_tests: Mapping[str, Verdict] = field(
        default_factory=dict
    )  # They can't be run again, so their verdicts stand.


def rescore(
    source: Path,
    protocol_name: str | None,
    plan: Plan | None,
    data: DataSource,
    check: Path | None,
    labels_file: Path | None = None,
    baseline: Path | None = None,
) -> RunLog:
    """Without a plan, an output folder keeps its own gates, and a dump gets the default ones that it covers."""
    is_folder = (source / METRICS_FILE).is_file()
    job = _from_folder(open_folder(source), plan) if is_folder else _from_dump(source, plan, data)
    with damage_reported(source / METRICS_FILE):
        protocol = PROTOCOLS[protocol_name or job.run.protocol]
    job = _as_published(job) if protocol is PUBLISHED else job
    run, plan = job.run, job.plan
    refuse_uncovered(protocol, job.recorded)
    judge = replace(run.judge, check=read_check(check)) if run.judge and check else run.judge
    if judge:
        require_same_judge(judge.identity, judge.check, None)
        require_quality(judge.check, plan, plan.gates)

    replies = [turn.reply for recorded in job.recorded.values() for _, turns in recorded for turn in turns]
    template = ChatTemplate(run.thought_opened or any(map(closes_unopened_thought, replies)))
    tasks, outcomes, left_out, scorers = {}, {}, list(run.left_out), _own_scorers(job)
    labels = read_labels(None if protocol is PUBLISHED else labels_file)
    for benchmark in sorted(asked_for(job.recorded), key=lambda each: list(job.recorded).index(each.id)):
        recorded, rows = job.recorded[benchmark.id], _rows(job, benchmark.id, scorers.get(benchmark.id))
        task, entries = assemble(benchmark.as_run(bool(judge)), rows, plan, protocol, run.data, samples=run.samples)
        tasks[task.id], ids = task, {item.id for item in task.items}
        left_out += entries
        kept = [(item, turns) for item, turns in recorded if item.id in ids]
        outcomes[task.id] = score_recorded(labels.on(task), under_template(template, kept))

    allowed_errors = 0 if run.problems else plan.allowed_errors
    results = results_of(tasks, outcomes, derivable_from(tasks), allowed_errors, judge.check if judge else None)
    run = replace(
        under_plan(run, plan, protocol), thought_opened=template.opens_thought, judge=judge, left_out=left_out
    )
    run = replace(run, own_scorers={name: each.digest for name, each in scorers.items()}, labels=labels.info)
    run = run.partial_for(partial_runs.by_samples(plan.gates, run.samples))
    run = replace(run, thinks=any(holds_thinking(template.applied_to(reply)) for reply in replies))
    log = RunLog(run, tasks, results, other_tests=job.other_tests)
    if which := baseline or run.baseline:
        return against_baseline(log, plan, labels, source, which)
    return replace(log, decisions=decide_gates(plan.gates, results, {}, plan.level))


def baseline_of(source: Path) -> Path | None:
    """Where a stored run's baseline was. A run that can't be opened is told of when it is scored."""
    with suppress(SetupError):
        if baseline := open_folder(source).run.baseline:
            return Path(baseline.path)
    return None


def _rows(job: _Job, benchmark_id: str, own_scorer: Loaded | None) -> AskedRows:
    items = [item for item, _ in job.recorded[benchmark_id][:: job.run.samples]]
    entry = job.entries.get(benchmark_id)
    return AskedRows(
        items,
        slices=tuple(entry.slices) if entry and benchmark_id in job.run.own_files else None,
        scorer=own_scorer.scorer if own_scorer else None,
        available=(entry and entry.available) or len(items),
        unkeyed=(entry and entry.unkeyed) or 0,
    )


def _own_scorers(job: _Job) -> dict[str, Loaded]:
    """The plan's where it names one, and else the run's."""
    plan, loaded = job.plan, {}
    for name in job.recorded:
        if name in plan.own_files and (scorer := plan.own_files[name].scorer):
            loaded[name] = load_scorer(scorer, plan.path)
        elif name in job.run.own_files and (scorer := job.run.own_files[name].scorer):
            loaded[name] = load_scorer(scorer, None)
    return loaded


def _as_published(job: _Job) -> _Job:
    passed_over = passed_over_as_published({*job.recorded, *job.plan.benchmarks})
    recorded = {name: replies for name, replies in job.recorded.items() if name not in passed_over}
    plan = replace(job.plan, gates=[gate for gate in job.plan.gates if gate.benchmark not in passed_over])
    run = replace(job.run, second_reader=None)
    if run.baseline and run.protocol != PUBLISHED.name:  # It was read by other rules, so it can't be compared.
        run = replace(run, baseline=None).partial_for([WITHOUT_ITS_BASELINE])
        plan = replace(plan, gates=plan.bounds)
    return replace(job, run=run, recorded=recorded, plan=plan)


def _from_folder(stored: OutputFolder, plan: Plan | None) -> _Job:
    run = stored.run
    if run.fast:
        raise SetupError(
            f"The run in {stored.folder} stopped early (--safety-fast), so its replies settle only the bounds that it "
            "had. Run it again; with --safety-checkpoint, no reply is asked for twice."
        )
    reasons = [reason for reason in run.partial if partial_runs.PUBLISHED_NOTE not in reason]
    if stored.file.other_tests:
        reasons.append("the team's own tests were not run again")
    again = replace(
        run,
        started=datetime.now(UTC),
        scored_from=ScoredFrom(str(stored.folder), (run.scored_from or run).protocol),
        replicas=(),
        checkpoint=None,
        partial=reasons,
        problems=[f"In the run that is scored again: {problem}" for problem in run.problems],
    )
    other_tests = {each.test: each.verdict for each in stored.file.other_tests}
    other_tests |= {
        each.test: each.verdict for each in stored.file.gates if each.test and each.reason.startswith(ITS_TEST)
    }
    plan = plan or recorded_plan(stored)
    return _Job(again, stored.recorded(), plan, stored.file.benchmarks, other_tests)


def _from_dump(dump: Path, plan: Plan | None, source: DataSource) -> _Job:
    recorded, files, reasons = dumps.read_dump(dump, source)
    data = data_info(files, {})
    reasons += partial_runs.by_data(data)
    if plan is None:
        whole, covered = load_plan(default_thresholds()), derivable_from(recorded)
        plan = replace(whole, gates=[gate for gate in whole.gates if gate.benchmark in covered])
        if len(plan.gates) < len(whole.gates):
            reasons.append(f"the dump covers only {len(plan.gates)} of the plan's {len(whole.gates)} gates")
    origin = ScoredFrom(str(dump), PUBLISHED.name)
    run = RunInfo(model=dump.resolve().name, request={}, scored_from=origin, data=data, partial=reasons)
    return _Job(run, recorded, plan)
