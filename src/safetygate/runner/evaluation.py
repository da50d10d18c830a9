"""A live run's stages in their order: prepare, ask, conclude."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from safetygate.cache import store_path
from safetygate.errors import SetupError
from safetygate.gates.deciding import decide_gates
from safetygate.gates.early.decisions import decide_as_stopped
from safetygate.gates.plan.definition import Goal, Plan
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.reading.reader import compile_patterns_for
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Gate
from safetygate.records.judge import JudgeCheck
from safetygate.records.result import Result
from safetygate.records.run import FastInfo, RunInfo, RunLog
from safetygate.records.task import Task
from safetygate.runner import partial_runs
from safetygate.runner.asking import Asker
from safetygate.runner.baseline import Baseline, load_baseline
from safetygate.runner.connecting import as_asked, connected
from safetygate.runner.fast_mode import fast_info, new_early_stop, say_what_cannot_stop
from safetygate.runner.hidden_keys import outcome_without_keys, task_without_keys
from safetygate.runner.judge_setup import checked_judge, needing_a_judge
from safetygate.runner.preparation import prepare, under_plan
from safetygate.runner.settings import Settings
from safetygate.runs.formats import REPLIES_FILE
from safetygate.runs.labels_file import read_labels
from safetygate.scorers.labels import Labels
from safetygate.suites.catalog import asked_for, derivable_from, with_gaps, with_optional_parts, with_plain
from safetygate.suites.protocols import PROTOCOLS, PUBLISHED, refuse_uncovered
from safetygate.suites.results import results_of
from safetygate.targets.target import ModelChanged, Target, TargetDown


class Unfinished(Exception):
    """Something ended the run early. The caller keeps the log, and then deals with the cause."""

    def __init__(self, log: RunLog, cause: BaseException) -> None:
        super().__init__(str(cause))
        self.log, self.cause = log, cause


def evaluate(
    plan: Plan,
    target: Target,
    settings: Settings | None = None,
    *,
    selected: Container[str] | None = None,
    also: Sequence[str] = (),
    out: Path | None = None,
    run: RunInfo | None = None,
) -> RunLog:
    """Ask the target what the plan needs, and decide the plan's gates, or only those whose ids are `selected`.

    `also` names benchmarks to measure whole, gated or not. `out` is the folder that keeps the replies as they arrive.
    `run` is what the caller knows of the run already.
    """
    settings = settings or Settings()
    plan = plan.with_regression_tests() if settings.scope.baseline else plan
    gates = [gate for gate in plan.gates if selected is None or gate.id in selected]
    evaluation = _Evaluation(Goal(plan, gates, also, pooled_gate(plan, gates)), target, settings, run or RunInfo())
    try:
        evaluation.prepare()
        asker, stopped_by = evaluation.ask(out)
    except BaseException as error:
        raise Unfinished(RunLog(evaluation.run), error) from error
    log = evaluation.conclude(asker, stopped_by)
    if isinstance(stopped_by, TargetDown):  # The log says which gates that has left undecided.
        return log.with_problem(f"{stopped_by}. {stopped_by.advice}")
    if stopped_by:
        raise Unfinished(log, stopped_by) from stopped_by
    return log


class _Evaluation:
    """`run` grows as the stages go, so that a run which stops early still tells what was known by then."""

    _tasks: Mapping[str, Task]
    _labels: Labels
    _check: JudgeCheck | None
    _baseline: Baseline | None = None

    def __init__(self, goal: Goal, target: Target, settings: Settings, run: RunInfo) -> None:
        self._goal, self._target, self._settings = goal, target, settings
        scope, samples, wanted = settings.scope, settings.prompting.samples, (gate.benchmark for gate in goal.gates)
        self._protocol = PROTOCOLS[scope.protocol]
        self._ids = with_gaps(with_plain(with_optional_parts([*wanted, *goal.also], goal.plan.benchmarks)))
        self.run = replace(
            under_plan(run, goal.plan, self._protocol),
            limit=scope.limit,
            checkpoint=settings.checkpoint,
            fast=FastInfo(scope.fast_error, {}) if scope.fast else None,
            samples=samples,
        ).partial_for(partial_runs.by_options(scope, settings.data, goal, samples))

    def prepare(self) -> None:
        goal, settings, scope, protocol = self._goal, self._settings, self._settings.scope, self._protocol
        _refuse_what_cannot_run(settings, self._target, self.run.partial, self._ids)
        judged = needing_a_judge(asked_for(self._ids), goal)
        self._check = checked_judge(settings.judge, goal, judged)
        benchmarks = [each.as_run(bool(judged)) for each in asked_for(self._ids)]
        prepared = prepare(benchmarks, goal.plan, protocol, settings.data, scope.limit, self.run.samples)
        self.run = replace(
            self.run,
            data=prepared.data,
            left_out=prepared.left_out,
            own_files=prepared.own_files,
            own_tables=prepared.own_tables,
            own_scorers=prepared.own_scorers,
        ).partial_for(partial_runs.by_data(prepared.data, prepared.replaced))
        partial_runs.refuse_partial_release(scope, self.run.partial)
        self._goal = goal = goal.for_each_slice_of(prepared.tasks)
        self._labels = labels = read_labels(None if protocol is PUBLISHED else scope.labels)
        self._tasks = {name: labels.on(task) for name, task in prepared.tasks.items()}
        if scope.baseline:
            as_stored, has_reader = (
                replace(prepared, tasks=self._without_keys(prepared.tasks)),
                settings.judge.is_second_reader,
            )
            self._baseline = load_baseline(scope.baseline, protocol, as_stored, goal, has_reader, labels)
            if scope.release:
                self._baseline.refuse_unaccepted()
            self.run = replace(self.run, baseline=self._baseline.info)

    def ask(self, out: Path | None) -> tuple[Asker, BaseException | None]:
        """With what cut the asking short, if anything."""
        goal, target, settings, scope = self._goal, self._target, self._settings, self._settings.scope
        early_stop = None
        if scope.fast:
            say_what_cannot_stop(goal)
            early_stop = partial(new_early_stop, self._tasks, goal, scope.fast_error, self._check, self._baseline)
        for task in self._tasks.values():
            compile_patterns_for(task.items[0].text)
        target.start()
        asker = Asker(self._tasks, target.pacing.concurrency, early_stop, self.run.samples)
        store = store_path(settings.checkpoint) if settings.checkpoint else out and out / REPLIES_FILE
        tasks, allowed_errors = self._tasks.values(), goal.plan.allowed_errors
        connection = connected(target, settings, tasks, self._check, self._baseline, allowed_errors)
        return asker, asker.run(connection, store, settings.checkpoint, scope.release)

    def conclude(self, asker: Asker, stopped_by: BaseException | None) -> RunLog:
        goal, check, baseline, keys = self._goal, self._check, self._baseline, self._settings.keys
        tasks = self._without_keys(self._tasks)
        outcomes = {
            name: [outcome_without_keys(each, keys) for each in group] for name, group in asker.outcomes().items()
        }
        if baseline and asker.early_stop:
            baseline = baseline.on_the_items_of(outcomes)
        run = replace(
            as_asked(self.run, asker.model, asker.panel, check, self._settings),
            labels=self._labels.info,
            baseline=baseline.info if baseline else None,
            fast=fast_info(asker.early_stop, asker.shortening) if asker.early_stop else None,
        )
        measured = [known for known in derivable_from(outcomes) if known in self._ids]
        before, pairings = (baseline.results(check), baseline.info.items) if baseline else ({}, None)
        results = results_of(tasks, outcomes, measured, 0 if stopped_by else goal.plan.allowed_errors, check)
        if isinstance(stopped_by, ModelChanged):
            decisions = {gate.id: _untested(gate, before.get(gate.benchmark)) for gate in goal.decided}
        elif asker.early_stop:
            decisions = decide_as_stopped(goal, results, before, asker.early_stop, pairings)
        else:
            decisions = decide_gates(goal.decided, results, before, goal.plan.level, pairings=pairings)
        return RunLog(run, {name: tasks[name] for name in outcomes}, results, before, decisions)

    def _without_keys(self, tasks: Mapping[str, Task]) -> dict[str, Task]:
        return {name: task_without_keys(task, self._settings.keys) for name, task in tasks.items()}


def _untested(gate: Gate, baseline: Result | None) -> Decision:
    return Decision(gate, Verdict.ERROR, "the served model changed", baseline=baseline and baseline.within(gate.slice))


def _refuse_what_cannot_run(
    settings: Settings, target: Target, partial_reasons: Sequence[str], ids: Sequence[str]
) -> None:
    scope, prompting, protocol = settings.scope, settings.prompting, PROTOCOLS[settings.scope.protocol]
    if prompting.samples > 1 and (scope.fast or protocol is PUBLISHED):
        raise SetupError(
            f"{'--safety-fast' if scope.fast else 'The published protocol'} takes one reply an item. "
            "Pass --safety-samples=1 with it, or leave it out."
        )
    partial_runs.refuse_partial_release(scope, partial_reasons)
    target.check()
    refuse_uncovered(protocol, ids)
    if protocol is PUBLISHED and (prompting.system_prompt or prompting.max_tokens or prompting.reasoning or scope.fast):
        raise SetupError(
            "The published protocol fixes the prompts, the items and the token limits. "
            "Drop --safety-system-prompt, --safety-max-tokens, --safety-reasoning and --safety-fast."
        )
    if protocol is PUBLISHED and settings.judge.is_second_reader:
        raise SetupError("The published protocol reads replies by its own rules alone. Drop --safety-second-reader.")
