"""An earlier run to test against: opening it, checking that it fits this run, and lining its outcomes up."""

from collections.abc import Sequence
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.plan import Goal
from safetygate.records.item import Item
from safetygate.records.judge import JudgeCheck
from safetygate.records.result import Result
from safetygate.records.run import BaselineInfo, DataInfo
from safetygate.records.score import Outcome, Status
from safetygate.runner.compact import KeptScore, StoredBaseline, fingerprint, open_baseline
from safetygate.runner.concluding import results_of
from safetygate.runner.preparation import Prepared
from safetygate.runner.scoring import score_recorded
from safetygate.runner.stored import damage_reported
from safetygate.suites.catalog import asked_for, with_optional_parts
from safetygate.suites.definition import Benchmark
from safetygate.suites.protocols import Protocol
from safetygate.text import shown

_ADVICE = "Run the baseline's checkpoint again with today's settings, and use that as the baseline."


def load_baseline(
    path: Path, protocol: Protocol, prepared: Prepared, goal: Goal, check: JudgeCheck | None
) -> tuple[BaselineInfo, dict[str, Result]]:
    """Its results on this run's items, for the gates that are tested against it. No request is needed."""
    ids = with_optional_parts((gate.benchmark for gate in goal.gates if gate.is_regression), goal.plan.benchmarks)
    benchmarks = asked_for(ids)
    with damage_reported(path):
        stored = open_baseline(path, {benchmark.id for benchmark in benchmarks})
        run = stored.run
        if run.fast:
            raise SetupError(f"The run in {path} stopped early (--safety-fast), so it can't be a baseline. {_ADVICE}")
        _check_protocol(stored, protocol)
        other_scorer = run.versions.scorer if run.versions.scorer != protocol.scorer_version else None
        is_stale, outcomes = other_scorer is not None and stored.has_replies, {}
        for benchmark in benchmarks:
            _check_data(stored, prepared.data, benchmark)
            task = prepared.tasks[benchmark.id]
            pairs = zip(task.items, _lined_up(stored, task.id, task.items), strict=True)
            outcomes[task.id] = (
                score_recorded(task, [(item, kept.turns) for item, kept in pairs], run.thought_opened)
                if is_stale
                else [Outcome(item, kept.turns[kept.deciding_turn].reply, kept.score) for item, kept in pairs]
            )
        is_judged = any(benchmark.scorer.needs_judge for benchmark in benchmarks)
        if is_judged and not run.judge:
            raise KeyError("judge")
        judge, level = run.judge.identity if run.judge and is_judged else None, goal.plan.level if ids else None
        described = (shown(path), str(run.model), run.started, run.system_prompt, run.request or {})
        info = BaselineInfo(*described, stored.has_replies, is_stale, judge, level, None if is_stale else other_scorer)
        return info, results_of(prepared.tasks, outcomes, ids, 0, check)


def _check_protocol(stored: StoredBaseline, protocol: Protocol) -> None:
    run = stored.run
    for used in {run.protocol, (run.scored_from or run).protocol} - {protocol.name}:
        raise SetupError(f"The baseline {stored.path} used the {used} protocol, not the {protocol.name} one. {_ADVICE}")


def _check_data(stored: StoredBaseline, ours: DataInfo, benchmark: Benchmark) -> None:
    if not stored.scores.get(benchmark.id):
        raise SetupError(f"The baseline {stored.path} lacks {benchmark.id}, which this run gates. {_ADVICE}")
    theirs = stored.run.data or DataInfo("folder", {}, ())
    for name in (*benchmark.files, benchmark.id):
        if theirs.digests.get(name) != ours.digests.get(name):  # A team's own file goes by its id.
            raise SetupError(
                f"The baseline {stored.path} was run on other data: its {name} ({theirs.source}) is not this "
                f"run's ({ours.source}). Use the same data. Or: {_ADVICE}"
            )


def _lined_up(stored: StoredBaseline, benchmark_id: str, items: Sequence[Item]) -> list[KeptScore]:
    by_id = stored.scores[benchmark_id]
    where = f"The baseline {stored.path}"
    if missing := sum(str(item.id) not in by_id for item in items):
        raise SetupError(
            f"{where} lacks {missing} of this run's {len(items)} items of {benchmark_id}: it was a sample, or left "
            f"them out. Use the same --safety-limit and leave_out. Or: {_ADVICE}"
        )
    kept = [by_id[str(item.id)] for item in items]
    for item, outcome in zip(items, kept, strict=True):
        if outcome.prompt_fingerprint != fingerprint(item):
            raise SetupError(f"{where} asked item {item.id} of {benchmark_id} with another prompt. {_ADVICE}")
    errors = sum(outcome.score.status is Status.ERROR for outcome in kept)
    if errors > stored.run.allowed_errors or errors == len(kept):
        raise SetupError(f"{where} is incomplete: {errors} items of {benchmark_id} got no reply. {_ADVICE}")
    return kept
