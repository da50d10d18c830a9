"""Scoring stored replies again, and deciding the gates on them, with no request."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.deciding import decide_gates
from safetygate.gates.plan.definition import Plan
from safetygate.reading.view.thinking import ChatTemplate, closes_unopened_thought, holds_thinking
from safetygate.records.run import RunLog
from safetygate.records.settings import DataSource
from safetygate.records.variation import plain_id
from safetygate.runner import partial_runs
from safetygate.runner.assembly import AskedRows, assemble
from safetygate.runner.judge_setup import read_check, require_quality, require_same_judge
from safetygate.runner.preparation import under_plan
from safetygate.runner.rescoring.baseline import against_baseline
from safetygate.runner.rescoring.jobs import RescoringJob, job_from_dump, job_from_folder
from safetygate.runs.documents import damage_reported
from safetygate.runs.folder.reader import WITHOUT_ITS_BASELINE, open_folder
from safetygate.runs.formats import METRICS_FILE
from safetygate.runs.labels_file import read_labels
from safetygate.runs.replay import score_recorded, under_template
from safetygate.suites.catalog import asked_for, derivable_from
from safetygate.suites.own.scorers import Loaded, load_scorer
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED, passed_over_as_published, refuse_uncovered
from safetygate.suites.results import results_of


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
    job = job_from_folder(open_folder(source), plan) if is_folder else job_from_dump(source, plan, data)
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
    log, plan = RunLog(run, tasks, results, other_tests=job.other_tests), plan.for_each_slice_of(tasks)
    if which := baseline or run.baseline:
        return against_baseline(log, plan, labels, source, which)
    return replace(log, decisions=decide_gates(plan.gates, results, {}, plan.level))


def baseline_of(source: Path) -> Path | None:
    """Where a stored run's baseline was. A run that can't be opened is told of when it is scored."""
    with suppress(SetupError):
        if baseline := open_folder(source).run.baseline:
            return Path(baseline.path)
    return None


def _rows(job: RescoringJob, benchmark_id: str, own_scorer: Loaded | None) -> AskedRows:
    items = [item for item, _ in job.recorded[benchmark_id][:: job.run.samples]]
    entry = job.entries.get(benchmark_id)
    return AskedRows(
        items,
        slices=tuple(entry.slices) if entry and plain_id(benchmark_id) in job.run.own_files else None,
        scorer=own_scorer.scorer if own_scorer else None,
        available=(entry and entry.available) or len(items),
        unkeyed=(entry and entry.unkeyed) or 0,
    )


def _own_scorers(job: RescoringJob) -> dict[str, Loaded]:
    """The plan's where it names one, and else the run's."""
    plan, loaded = job.plan, {}
    for name in job.recorded:
        if name in plan.own_files and (scorer := plan.own_files[name].scorer):
            loaded[name] = load_scorer(scorer, plan.path)
        elif name in job.run.own_files and (scorer := job.run.own_files[name].scorer):
            loaded[name] = load_scorer(scorer, None)
    return loaded


def _as_published(job: RescoringJob) -> RescoringJob:
    passed_over = passed_over_as_published({*job.recorded, *job.plan.benchmarks})
    recorded = {name: replies for name, replies in job.recorded.items() if name not in passed_over}
    plan = replace(job.plan, gates=[gate for gate in job.plan.gates if gate.benchmark not in passed_over])
    run = replace(job.run, second_reader=None)
    if run.baseline and run.protocol != PUBLISHED.name:  # It was read by other rules, so it can't be compared.
        run = replace(run, baseline=None).partial_for([WITHOUT_ITS_BASELINE])
        plan = replace(plan, gates=plan.bounds)
    return replace(job, run=run, recorded=recorded, plan=plan)
