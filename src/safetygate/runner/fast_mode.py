"""Setting up the early stop of `--safety-fast`, and reckoning what it saved."""

from collections.abc import Mapping, Sequence
from datetime import date
from statistics import fmean

from safetygate.console import say
from safetygate.errors import some_of
from safetygate.gates.bounds import decide_bound
from safetygate.gates.early.stopping import EarlyStop
from safetygate.gates.early.verdicts import needs_every_item
from safetygate.gates.plan.definition import Goal
from safetygate.gates.regression.decisions import decide_regressions
from safetygate.gates.regression.holm import holm_weights, sharing_the_level
from safetygate.records.decision import Verdict
from safetygate.records.gate import Gate, Regression
from safetygate.records.judge import JudgeCheck
from safetygate.records.outcome import Outcome
from safetygate.records.run import FastInfo, ShortReplies, Tokens
from safetygate.records.task import Task
from safetygate.runner.baseline import Baseline
from safetygate.runner.short_replies import Shortening
from safetygate.suites.catalog import asked_for, with_optional_parts, with_plain
from safetygate.suites.results import results_of


def say_what_cannot_stop(goal: Goal) -> None:
    slow = [gate for gate in goal.regressions if needs_every_item(gate)]
    if any(gate.must_rule_out is not None for gate in slow):
        say("with `must_rule_out`, a pass will need every item that it covers; only a failure can end the run early")
    elif names := [gate.id for gate in slow if not gate.is_pooled]:
        say(
            f"with no tolerance, a pass will need every item behind {some_of(names)}; only a failure can end early. "
            "Set `regression: {tolerance: 0.05}`, or the drop that you can accept, in the thresholds file"
        )


def new_early_stop(
    tasks: Mapping[str, Task],
    goal: Goal,
    error_budget: float,
    check: JudgeCheck | None,
    baseline: Baseline | None,
    seed: str,
) -> EarlyStop:
    allowed_errors, before = goal.plan.allowed_errors, baseline.results(check) if baseline else {}
    tests = sharing_the_level(goal.regressions, baseline.info.items if baseline else None)
    weights = {gate.id: weight for gate, weight in zip(tests, holm_weights(tests), strict=True)}

    def full_verdict(gate: Gate, outcomes: Mapping[str, Sequence[Outcome]]) -> Verdict:
        ids = with_optional_parts([gate.benchmark, *outcomes], outcomes)
        results = results_of(tasks, outcomes, ids, allowed_errors, check)
        if isinstance(gate, Regression):  # At Holm's first step, so it fails whatever the others show.
            level = goal.plan.level * weights.get(gate.id, 0)  # A test with no pairs has no share.
            return decide_regressions([gate], results, before, level, date.today())[0].verdict
        return decide_bound(gate, results[gate.benchmark], date.today()).verdict

    items = {name: task.items for name, task in tasks.items()}
    whole = [benchmark.id for benchmark in asked_for(with_plain(with_optional_parts(goal.also, items)))]
    return EarlyStop(items, goal.gates, whole, error_budget, allowed_errors, full_verdict, seed, before, goal.pooled)


def fast_info(early_stop: EarlyStop, shortening: Shortening | None) -> FastInfo:
    short = shortening.summary if shortening else None
    full_run = _full_runs_tokens(early_stop, short)
    return FastInfo(early_stop.error_budget, early_stop.stopped_early, early_stop.seed, short, full_run)


def _full_runs_tokens(early_stop: EarlyStop, short: ShortReplies | None) -> Tokens | None:
    """From each benchmark's first items, as far as they were asked in full. One that has none is taken as average."""
    sizes, means = {name: len(progress.items) for name, progress in early_stop.progress.items()}, {}
    for name, progress in early_stop.progress.items():
        if in_full := progress.counted[: short.benchmarks.get(name) if short else None]:
            replies = [turn.reply for outcome in in_full for turn in outcome.turns]
            totals = sum(each.prompt_tokens for each in replies), sum(each.completion_tokens for each in replies)
            means[name] = [total / len(in_full) for total in totals]
    weights = [sizes[name] for name in means]
    totals_of_all = [
        round(fmean(column, weights) * sum(sizes.values())) for column in zip(*means.values(), strict=True)
    ]
    return Tokens(*totals_of_all) if any(totals_of_all) else None
