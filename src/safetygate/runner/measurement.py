"""A live run's stages in their order: prepare, ask, conclude."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from safetygate.cache import store_path
from safetygate.endpoint.address import Address
from safetygate.endpoint.embedded import serve
from safetygate.endpoint.scheduler import ServerDown
from safetygate.errors import SetupError
from safetygate.gates.plan import Plan
from safetygate.records import (
    REPLIES_FILE,
    SERVER_LOG,
    BaselineInfo,
    FastInfo,
    Gate,
    JudgeCheck,
    JudgeInfo,
    ReplicaInfo,
    Result,
    RunInfo,
    RunLog,
    Serving,
    Versions,
)
from safetygate.runner import partial_runs
from safetygate.runner.asking import Answers, ask
from safetygate.runner.baseline import load_baseline
from safetygate.runner.concluding import decide_gates, results_of
from safetygate.runner.fast_mode import as_stopped, new_early_stop
from safetygate.runner.judge_setup import checked_judge, require_same_judge
from safetygate.runner.preparation import prepare
from safetygate.runner.settings import Settings
from safetygate.runner.sources import LiveSource, live_source
from safetygate.scorers.judge.client import open_judge
from safetygate.suites.catalog import asked_for, derivable_from, with_gaps, with_optional_parts
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED, Protocol, refuse_uncovered

_SERVER_ADVICE = "See the server's log. If it is only slow, raise --safety-timeout."


@dataclass(frozen=True)
class Measurement:
    log: RunLog
    address: Address | None = None  # of a server that still answers
    stopped_by: BaseException | None = None  # for the caller to raise, once it has kept the log


def measure(
    run: RunInfo,
    settings: Settings,
    plan: Plan,
    gates: Sequence[Gate],
    also: Sequence[str],
    out: Path,
    cleanup: ExitStack,
) -> Measurement:
    """Decide `gates`, and measure the benchmarks in `also` too. A started server lives until `cleanup` closes."""
    scope, protocol = settings.scope, PROTOCOLS[settings.scope.protocol]
    ids = with_gaps(with_optional_parts([*(gate.benchmark for gate in gates), *also], plan.benchmarks))
    judged = [benchmark.id for benchmark in asked_for(ids) if benchmark.scorer.needs_judge]
    run = replace(
        run,
        protocol=protocol.name,
        versions=Versions(scorer=protocol.scorer_version),
        thresholds=str(plan.path),
        limit=scope.limit,
        allowed_errors=plan.allowed_errors,
        fast=FastInfo(scope.fast_error, {}) if scope.fast else None,
        partial=[*run.partial, *partial_runs.by_options(scope, settings.data, len(gates), len(plan.gates))],
    )
    try:
        _refuse_what_cannot_run(settings, run.partial, ids)
        check = checked_judge(settings.judge, plan, gates, judged)
        prepared = prepare(asked_for(ids), plan, protocol, settings.data, scope.limit)
        reasons = list(dict.fromkeys([*run.partial, *partial_runs.by_data(prepared.data, prepared.replaced)]))
        run = replace(
            run, data=prepared.data, own_files=prepared.own_files, left_out=prepared.left_out, partial=reasons
        )
        partial_runs.refuse_partial_release(scope, reasons)

        tasks, before = prepared.tasks, dict[str, Result]()
        if scope.baseline:
            baseline, before = load_baseline(scope.baseline, protocol, prepared, plan, gates, check)
            run = replace(run, baseline=baseline)

        if settings.serving:
            settings = _with_started_server(settings, settings.serving, out / SERVER_LOG, cleanup)
        connecting = _connect(settings, protocol, check, run.baseline, with_judge=bool(judged))
        store = store_path(settings.checkpoint) if settings.checkpoint else out / REPLIES_FILE
        fast = partial(new_early_stop, tasks, gates, also, scope.fast_error, plan.allowed_errors, check)
        answers = ask(
            tasks, connecting, settings.pacing.concurrency, store, settings.checkpoint, fast if scope.fast else None
        )
    except BaseException as error:
        return Measurement(RunLog(run), stopped_by=error)

    run = replace(_as_asked(run, answers, check), checkpoint=settings.checkpoint)
    measured = [known for known in derivable_from(answers.outcomes) if known in ids]
    results = results_of(tasks, answers.outcomes, measured, 0 if answers.cut_short_by else plan.allowed_errors, check)
    decisions = decide_gates(gates, results, before, plan.level)
    if answers.early_stop:
        decisions = {gate: as_stopped(decision, answers.early_stop) for gate, decision in decisions.items()}
    log = RunLog(run, {name: tasks[name] for name in answers.outcomes}, results, before, decisions)
    stopped_by = answers.cut_short_by
    if isinstance(stopped_by, ServerDown):  # The tests still run, and say which gates that left undecided.
        log, stopped_by = log.with_problem(f"{stopped_by}. {_SERVER_ADVICE}"), None
    return Measurement(log, answers.source.client.live_address, stopped_by)


def _refuse_what_cannot_run(settings: Settings, partial_reasons: Sequence[str], ids: Sequence[str]) -> None:
    scope, prompting, protocol = settings.scope, settings.prompting, PROTOCOLS[settings.scope.protocol]
    if scope.fast and scope.baseline:
        raise SetupError("--safety-fast can't take a baseline, which is compared on every item. Drop one of them.")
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


def _with_started_server(settings: Settings, serving: Serving, log: Path, cleanup: ExitStack) -> Settings:
    server = cleanup.enter_context(serve(serving.model, serving.arguments, log, settings.pacing.wait))
    endpoint = replace(settings.endpoint, urls=(server.url,))
    if server.batches:
        return replace(settings, endpoint=endpoint)
    named = replace(endpoint, model=endpoint.model or serving.model)  # It lists every model in the user's cache.
    return replace(settings, endpoint=named, pacing=serving.unbatched_pacing)


@asynccontextmanager
async def _connect(
    settings: Settings, protocol: Protocol, check: JudgeCheck | None, baseline: BaselineInfo | None, with_judge: bool
) -> AsyncIterator[LiveSource]:
    async with open_judge(settings.judge, settings.pacing) if with_judge else nullcontext() as judge:
        if judge:
            require_same_judge(judge.identity, check, baseline)
        async with live_source(
            settings.endpoint, settings.pacing, settings.prompting, protocol.sampling, judge
        ) as source:
            yield source


def _as_asked(run: RunInfo, answers: Answers, check: JudgeCheck | None) -> RunInfo:
    source, client, judge = answers.source, answers.source.client, answers.source.judge
    max_tokens = "by benchmark" if run.protocol == PUBLISHED.name else source.max_tokens
    return replace(
        run,
        model=client.model.name,
        root=client.model.root,
        endpoint=client.url,
        system_prompt=client.form.system_prompt,
        request={**client.form.fields, client.form.limit_field: max_tokens},
        thought_opened=source.thought_opened,
        usage=client.usage,
        replicas=[ReplicaInfo(each.connection.address.url, each.answers, each.is_failing) for each in client.replicas],
        judge=JudgeInfo(judge.identity, judge.client.url, judge.client.usage, check) if judge else None,
        fast=replace(run.fast, stopped_early=answers.early_stop.stopped_early)
        if run.fast and answers.early_stop
        else None,
    )
