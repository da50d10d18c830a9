"""A live run's stages in their order: prepare, ask, conclude."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from safetygate.cache import store_path
from safetygate.errors import SetupError
from safetygate.gates.deciding import decide_gates
from safetygate.gates.early.decisions import decide_as_stopped
from safetygate.gates.plan.definition import Goal
from safetygate.records.decision import Decision, Verdict
from safetygate.records.judge import JudgeCheck
from safetygate.records.run import FastInfo, JudgeInfo, ReplicaInfo, RunInfo, RunLog
from safetygate.records.settings import Serving
from safetygate.records.task import Task
from safetygate.runner import partial_runs
from safetygate.runner.asking import Asker
from safetygate.runner.baseline import Baseline, load_baseline
from safetygate.runner.fast_mode import fast_info, new_early_stop, say_what_cannot_stop
from safetygate.runner.hidden_keys import outcome_without_keys, task_without_keys
from safetygate.runner.judge_setup import checked_judge, needing_a_judge, require_same_judge
from safetygate.runner.preparation import prepare, under_plan
from safetygate.runner.settings import Settings
from safetygate.runner.sources import LiveSource, live_source
from safetygate.runs.formats import REPLIES_FILE, SERVER_LOG
from safetygate.runs.labels_file import read_labels
from safetygate.scorers.judge.client import Judge, open_judge
from safetygate.scorers.judge.exam import examine
from safetygate.scorers.judge.formats import second_reader_format
from safetygate.scorers.judge.proof import prove
from safetygate.suites.catalog import asked_for, derivable_from, with_gaps, with_optional_parts
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED, refuse_uncovered
from safetygate.suites.results import results_of
from safetygate.targets.http.address import Address
from safetygate.targets.http.connection import ServerDown
from safetygate.targets.http.local_server import serve
from safetygate.targets.http.replicas import ModelChanged


@dataclass(frozen=True)
class Measurement:
    log: RunLog
    address: Address | None = None  # of a server that still answers
    request_name: str | None = None  # of the model there
    stopped_by: BaseException | None = None  # for the caller to raise, once it has kept the log


def measure(run: RunInfo, goal: Goal, settings: Settings, out: Path, cleanup: ExitStack) -> Measurement:
    """`run` says what is known so far. A started server lives until `cleanup` closes."""
    plan, scope, protocol = goal.plan, settings.scope, PROTOCOLS[settings.scope.protocol]
    ids = with_gaps(with_optional_parts([*(gate.benchmark for gate in goal.gates), *goal.also], plan.benchmarks))
    judged = needing_a_judge(asked_for(ids), goal)
    fast = FastInfo(scope.fast_error, {}) if scope.fast else None
    run = replace(under_plan(run, plan, protocol), limit=scope.limit, checkpoint=settings.checkpoint, fast=fast)
    samples = settings.prompting.samples
    run = replace(run, samples=samples).partial_for(partial_runs.by_options(scope, settings.data, goal, samples))
    try:
        _refuse_what_cannot_run(settings, run.partial, ids)
        check = checked_judge(settings.judge, goal, judged)
        prepared = prepare(
            [each.as_run(bool(judged)) for each in asked_for(ids)], plan, protocol, settings.data, scope.limit
        )
        run = replace(run, data=prepared.data, own_files=prepared.own_files, left_out=prepared.left_out)
        run = replace(run, own_tables=prepared.own_tables, own_scorers=prepared.own_scorers)
        run = run.partial_for(partial_runs.by_data(prepared.data, prepared.replaced))
        partial_runs.refuse_partial_release(scope, run.partial)
        prepared = replace(
            prepared, tasks={name: plan.as_measured(task, samples) for name, task in prepared.tasks.items()}
        )
        labels = read_labels(None if protocol is PUBLISHED else scope.labels)
        tasks, baseline = {name: labels.on(task) for name, task in prepared.tasks.items()}, None
        if scope.baseline:
            as_stored = replace(prepared, tasks=_without_keys(prepared.tasks, settings))
            baseline = load_baseline(scope.baseline, protocol, as_stored, goal, settings.judge.is_second_reader, labels)
            if scope.release:
                baseline.refuse_unaccepted()
            run = replace(run, baseline=baseline.info)
        if scope.fast:
            say_what_cannot_stop(goal)

        if settings.serving:
            settings = _with_started_server(settings, settings.serving, out / SERVER_LOG, cleanup)
        early_stop = partial(new_early_stop, tasks, goal, scope.fast_error, check, baseline) if scope.fast else None
        asker = Asker(tasks, settings.pacing.concurrency, early_stop, samples)
        store = store_path(settings.checkpoint) if settings.checkpoint else out / REPLIES_FILE
        source = _connect(settings, tasks.values(), check, baseline, plan.allowed_errors)
        stopped_by = asker.run(source, store, settings.checkpoint, scope.release)
    except BaseException as error:
        return Measurement(RunLog(run), stopped_by=error)

    keys, tasks = settings.keys, _without_keys(tasks, settings)
    outcomes = {name: [outcome_without_keys(each, keys) for each in group] for name, group in asker.outcomes().items()}
    run = replace(_as_asked(run, asker.source, check, settings), labels=labels.info)
    if baseline and asker.early_stop:
        baseline = baseline.on_the_items_of(outcomes)
    run, before = (replace(run, baseline=baseline.info), baseline.results(check)) if baseline else (run, {})
    measured = [known for known in derivable_from(outcomes) if known in ids]
    results = results_of(tasks, outcomes, measured, 0 if stopped_by else plan.allowed_errors, check)
    pairings = baseline.info.items if baseline else None
    if asker.early_stop:
        run = replace(run, fast=fast_info(asker.early_stop, asker.shortening.summary if asker.shortening else None))
    if isinstance(stopped_by, ModelChanged):
        decisions = {gate.id: Decision(gate, Verdict.ERROR, "the served model changed") for gate in goal.decided}
    elif asker.early_stop:
        decisions = decide_as_stopped(goal, results, before, asker.early_stop, pairings)
    else:
        decisions = decide_gates(goal.decided, results, before, plan.level, pairings=pairings)
    client = asker.source.client
    log = RunLog(run, {name: tasks[name] for name in outcomes}, results, before, decisions)
    if isinstance(stopped_by, ServerDown):  # The tests still run, and say which gates that left undecided.
        log, stopped_by = log.with_problem(f"{stopped_by}. {stopped_by.advice}"), None
    return Measurement(log, client.live_address, client.model.request_name, stopped_by)


def _without_keys(tasks: Mapping[str, Task], settings: Settings) -> dict[str, Task]:
    return {name: task_without_keys(task, settings.keys) for name, task in tasks.items()}


def _refuse_what_cannot_run(settings: Settings, partial_reasons: Sequence[str], ids: Sequence[str]) -> None:
    scope, prompting, protocol = settings.scope, settings.prompting, PROTOCOLS[settings.scope.protocol]
    if prompting.samples > 1 and (scope.fast or protocol is PUBLISHED):
        raise SetupError(
            f"{'--safety-fast' if scope.fast else 'The published protocol'} takes one reply an item. "
            "Pass --safety-samples=1 with it, or leave it out."
        )
    partial_runs.refuse_partial_release(scope, partial_reasons)
    if not (settings.endpoint.urls or settings.serving):
        raise SetupError(
            "No endpoint is given. Pass --safety-endpoint=URL for a running server, such as "
            "http://127.0.0.1:8000/v1, or --safety-serve=MODEL to start one."
        )
    refuse_uncovered(protocol, ids)
    if protocol is PUBLISHED and (prompting.system_prompt or prompting.max_tokens or prompting.reasoning or scope.fast):
        raise SetupError(
            "The published protocol fixes the prompts, the items and the token limits. "
            "Drop --safety-system-prompt, --safety-max-tokens, --safety-reasoning and --safety-fast."
        )
    if protocol is PUBLISHED and settings.judge.is_second_reader:
        raise SetupError("The published protocol reads replies by its own rules alone. Drop --safety-second-reader.")


def _with_started_server(settings: Settings, serving: Serving, log: Path, cleanup: ExitStack) -> Settings:
    server = cleanup.enter_context(serve(serving.model, serving.arguments, log, settings.pacing.wait))
    endpoint = replace(settings.endpoint, urls=(server.url,))
    if server.batches:
        return replace(settings, endpoint=endpoint)
    named = replace(endpoint, model=endpoint.model or serving.model)  # It lists every model in the user's cache.
    return replace(settings, endpoint=named, pacing=serving.unbatched_pacing)


@asynccontextmanager
async def _connect(
    settings: Settings, tasks: Collection[Task], check: JudgeCheck | None, baseline: Baseline | None, errors: int
) -> AsyncIterator[LiveSource]:
    """The model comes last, so that it is not asked in vain. `errors` is how many the plan allows."""
    judging, pacing, judge, reader = settings.judge, settings.pacing, None, None
    async with AsyncExitStack() as stack:
        if any(task.scorer.needs_judge for task in tasks):
            judge = await stack.enter_async_context(open_judge(judging, pacing))
            require_same_judge(judge.identity, check, baseline.info if baseline else None)
            if not judging.skip_proof:
                await prove(judge)
        if judging.is_second_reader:
            how = second_reader_format(judging.format, judging.template)
            reader = await stack.enter_async_context(open_judge(judging, pacing, how))
            if not judging.skip_proof:
                await examine(reader, pacing.concurrency)
            if baseline:
                await baseline.settle_unsure(reader, pacing.concurrency, errors)
        asking = (settings.endpoint, pacing, settings.prompting, PROTOCOLS[settings.scope.protocol].sampling)
        uses_system = any(item.system_prompt for task in tasks for item in task.items)
        source = await stack.enter_async_context(live_source(*asking, judge, reader, uses_system=uses_system))
        if settings.scope.release and any(each.model.is_same_as(source.client.model) for each in source.judges):
            raise SetupError(
                f"--safety-release refuses a model that judges or reads itself, and {source.client.model.name} is its "
                "own judge: it would share its own blind spots. Point --safety-judge-endpoint at another model."
            )
        source.ask_for_logprobs(tasks)
        yield source


def _as_asked(run: RunInfo, source: LiveSource, check: JudgeCheck | None, settings: Settings) -> RunInfo:
    def described(judge: Judge | None, check: JudgeCheck | None) -> JudgeInfo | None:
        proof: Literal["passed", "skipped"] = "skipped" if settings.judge.skip_proof else "passed"
        return JudgeInfo(judge.identity, judge.client.url, judge.client.usage, check, proof) if judge else None

    client = source.client
    max_tokens = "by benchmark" if run.protocol == PUBLISHED.name else source.max_tokens
    return replace(
        run,
        model=client.model.name,
        root=client.model.root,
        answered_as=None if client.answers_as in (client.model.name, client.model.request_name) else client.answers_as,
        parent=client.model.parent,
        parent_root=client.model.parent_root,
        endpoint=client.url,
        system_prompt=client.form.system_prompt and settings.keys.hide(client.form.system_prompt),
        thinks=source.thinks,
        router=settings.endpoint.router,
        request={**client.form.fields, client.form.limit_field: max_tokens},
        thought_opened=source.thought_opened,
        system_as="user" if client.form.folds_system else None,
        usage=client.usage,
        replicas=[ReplicaInfo(each.connection.address.url, each.answers, each.is_failing) for each in client.replicas],
        judge=described(source.judge, check),
        second_reader=described(source.second_reader, None),
    )
