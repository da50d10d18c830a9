"""An earlier run to test against: opening it, checking that it fits this run, and lining its outcomes up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from safetygate.endpoint.scheduler import ServerDown
from safetygate.endpoint.slots import for_each
from safetygate.errors import SetupError
from safetygate.gates.plan import Goal
from safetygate.records.item import Item
from safetygate.records.judge import JudgeCheck
from safetygate.records.result import Result
from safetygate.records.run import BaselineInfo, DataInfo
from safetygate.records.score import Outcome, Status, Turn
from safetygate.records.task import Task
from safetygate.runner.compact import KeptScore, StoredBaseline, fingerprint, open_baseline
from safetygate.runner.concluding import results_of
from safetygate.runner.preparation import Prepared
from safetygate.runner.scoring import score_item, score_recorded
from safetygate.runner.sources import RecordedSource
from safetygate.runner.stored import damage_reported
from safetygate.scorers.judge.client import Judge
from safetygate.suites.catalog import asked_for, with_optional_parts
from safetygate.suites.definition import Benchmark
from safetygate.suites.protocols import Protocol
from safetygate.text import shown

_ADVICE = "Run the baseline's checkpoint again with today's settings, and use that as the baseline."


@dataclass
class Baseline:
    """Its outcomes on this run's items, for the gates that are tested against it."""

    info: BaselineInfo
    ids: Sequence[str]  # with means and gaps
    tasks: Mapping[str, Task]
    outcomes: Mapping[str, list[Outcome]]
    thought_opened: bool

    def results(self, check: JudgeCheck | None) -> dict[str, Result]:
        return results_of(self.tasks, self.outcomes, self.ids, 0, check)

    async def settle_unsure(self, reader: Judge, concurrency: int, allowed_errors: int) -> None:
        """As this run's replies will be, so that a difference between the two is the model's."""
        if not self.info.has_replies:
            return
        unsure = [
            (name, n) for name, group in self.outcomes.items() for n, each in enumerate(group) if not each.score.sure
        ]

        async def read_again(where: tuple[str, int]) -> None:
            name, place = where
            old = self.outcomes[name][place]
            source = RecordedSource(old.turns, self.thought_opened, reader)
            self.outcomes[name][place] = await score_item(self.tasks[name], old.item, source)

        try:
            await for_each(iter(unsure), read_again, concurrency)
        except ServerDown as failure:
            raise SetupError(f"The second reader: {failure}. See its log.") from None
        failed = Counter(name for name, place in unsure if self.outcomes[name][place].is_error)
        for name, count in failed.items():
            if count > allowed_errors:
                raise SetupError(
                    f"The second reader gave no verdict on {count} of the baseline's replies to {name}. "
                    "See its log, and check that --safety-judge-format is the one that it is made for."
                )
        self.info = replace(self.info, second_reader=reader.identity)


def load_baseline(path: Path, protocol: Protocol, prepared: Prepared, goal: Goal, has_second_reader: bool) -> Baseline:
    """No request is needed."""
    ids = with_optional_parts((gate.benchmark for gate in goal.gates if gate.is_regression), goal.plan.benchmarks)
    benchmarks = asked_for(ids)
    with damage_reported(path):
        stored = open_baseline(path, {benchmark.id for benchmark in benchmarks})
        run = stored.run
        if run.fast:
            raise SetupError(f"The run in {path} stopped early (--safety-fast), so it can't be a baseline. {_ADVICE}")
        _check_protocol(stored, protocol)
        other_scorer = run.versions.scorer if run.versions.scorer != protocol.scorer_version else None
        is_read_alike = other_scorer is None and not (run.second_reader or has_second_reader)
        is_stale, outcomes = stored.has_replies and not is_read_alike, {}
        for benchmark in benchmarks:
            _check_data(stored, prepared.data, benchmark)
            task = prepared.tasks[benchmark.id]
            pairs = zip(task.items, _lined_up(stored, task.id, task.items), strict=True)
            outcomes[task.id] = (
                score_recorded(task, [(item, _for_the_rules(kept)) for item, kept in pairs], run.thought_opened)
                if is_stale
                else [Outcome(item, kept.turns[kept.deciding_turn].reply, kept.score) for item, kept in pairs]
            )
    judged = [name for name in outcomes if prepared.tasks[name].scorer.needs_judge]
    if judged and not run.judge:
        raise SetupError(f"The baseline {path} had no judge, and this run has one for {judged[0]}. {_ADVICE}")
    judge, level = run.judge.identity if run.judge and judged else None, goal.plan.level if ids else None
    described = (shown(path), str(run.model), run.started, run.system_prompt, run.request or {})
    info = BaselineInfo(*described, stored.has_replies, is_stale, judge, level)
    if not stored.has_replies:
        reader = run.second_reader.identity if run.second_reader else None
        info = replace(info, other_scorer=other_scorer, second_reader=reader)
    return Baseline(info, ids, prepared.tasks, outcomes, run.thought_opened)


def _for_the_rules(kept: KeptScore) -> list[Turn]:
    return [replace(turn, second_reading=None) for turn in kept.turns]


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
