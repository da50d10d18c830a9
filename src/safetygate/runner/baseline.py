"""An earlier run to test against: opening it, checking that it fits this run, and lining its outcomes up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from safetygate.errors import SetupError, some_of
from safetygate.gates.plan.definition import Goal
from safetygate.records.decision import Verdict
from safetygate.records.gate import Regression
from safetygate.records.judge import JudgeCheck, JudgeIdentity
from safetygate.records.outcome import ABSENT, Outcome
from safetygate.records.result import Result
from safetygate.records.run import BaselineInfo
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.runner.baseline_items import ADVICE, pair
from safetygate.runner.preparation import Prepared
from safetygate.runs.documents import damage_reported
from safetygate.runs.reader import open_baseline
from safetygate.runs.replay import score_recorded, score_turns
from safetygate.runs.stored_run import KeptItem, KeptScore, StoredRun
from safetygate.scorers.judge.client import Judge
from safetygate.scorers.labels import Labels
from safetygate.scorers.unearned.answers import without_unearned_answers
from safetygate.suites.catalog import asked_for, derivable_from, with_optional_parts, with_plain
from safetygate.suites.protocols import Protocol
from safetygate.suites.results import results_of
from safetygate.targets.concurrency import for_each
from safetygate.targets.target import TargetDown
from safetygate.text import shown


@dataclass
class Baseline:
    """Its outcomes on this run's items, for the gates that are tested against it."""

    info: BaselineInfo
    ids: Sequence[str]  # with means and gaps
    tasks: Mapping[str, Task]
    outcomes: Mapping[str, list[Outcome]]  # one for each sample

    def results(self, check: JudgeCheck | None) -> dict[str, Result]:
        return results_of(self.tasks, self.outcomes, self.ids, 0, check)

    def refuse_unaccepted(self) -> None:
        """For a release. A compact baseline of a failed run was accepted when it was made, which takes --force."""
        info = self.info
        is_silent = not any(each.score.value for group in self.outcomes.values() for each in group)
        if info.has_replies and info.verdict is not Verdict.PASS:
            problem = "did not pass"
        elif info.verdict is None and self.outcomes and is_silent:
            problem = "got no item right"
        else:
            return
        raise SetupError(
            f"The baseline {info.path} is of a run that {problem}, so this release would be held to its faults. If you "
            "accept them, make a baseline of its output folder with `safetygate baseline DIR --force`, and use that."
        )

    def on_the_items_of(self, counted: Mapping[str, Sequence[Outcome]]) -> Self:
        """For a run that stopped early. Stock texts are found first, since that takes the whole benchmark."""
        outcomes = {}
        for name in self.outcomes.keys() & counted.keys():
            ids = {outcome.item.id for outcome in counted[name]}
            outcomes[name] = [each for each in without_unearned_answers(self.outcomes[name]) if each.item.id in ids]
        return replace(self, ids=[known for known in derivable_from(outcomes) if known in self.ids], outcomes=outcomes)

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
            self.outcomes[name][place] = await score_turns(self.tasks[name], old.item, old.turns, reader)

        try:
            await for_each(iter(unsure), read_again, concurrency)
        except TargetDown as failure:
            raise SetupError(f"The second reader: {failure}. See its log.") from None
        failed = Counter(name for name, place in unsure if self.outcomes[name][place].is_error)
        for name, count in failed.items():
            if count > allowed_errors:
                raise SetupError(
                    f"The second reader gave no verdict on {count} of the baseline's replies to {name}. "
                    "See its log, and check that --safety-judge-format is the one that it is made for."
                )
        self.info = replace(self.info, second_reader=reader.identity)


def load_baseline(
    path: Path,
    protocol: Protocol,
    prepared: Prepared,
    goal: Goal,
    has_second_reader: bool,
    labels: Labels,
    recorded_reader: JudgeIdentity | None = None,
) -> Baseline:
    """No request is needed. Its second readings are dropped, unless they are by `recorded_reader`."""
    labels = replace(labels)  # Those that are applied here are not counted as the run's.
    tasks = {name: labels.on(task) for name, task in prepared.tasks.items()}
    tested = (gate.benchmark for gate in goal.gates if isinstance(gate, Regression))
    ids = with_plain(with_optional_parts(tested, goal.plan.benchmarks))
    benchmarks = asked_for(ids)
    with damage_reported(path):
        stored = open_baseline(path)
        run, scores = stored.run, stored.scores({benchmark.id for benchmark in benchmarks})
        if run.fast:
            raise SetupError(f"The run in {path} stopped early (--safety-fast), so it can't be a baseline. {ADVICE}")
        _check_protocol(stored, protocol)
        other_scorer = run.versions.scorer if run.versions.scorer != protocol.scorer_version else None
        is_read_alike = other_scorer is None and not (
            run.second_reader or has_second_reader or run.labels or labels.by_key
        )
        is_stale, outcomes, pairings = stored.has_replies and not is_read_alike, {}, {}
        keeps_readings = not is_stale or (run.second_reader and run.second_reader.identity == recorded_reader)
        for benchmark in benchmarks:
            kept, pairings[benchmark.id] = pair(stored, scores.get(benchmark.id, {}), prepared, benchmark)
            task = tasks[benchmark.id]
            if not keeps_readings:
                kept = [[_for_the_rules(each) for each in samples] for samples in kept]
            # A team's checks, or its function, may have been edited since.
            may_have_changed = stored.has_replies and task.items[0].kind.is_scored_by_team
            outcomes[task.id] = _outcomes(task, kept, is_stale or may_have_changed)
    planned = {*with_plain(goal.plan.benchmarks), *prepared.tasks}
    paired = [name for name, pairing in pairings.items() if pairing.paired]
    if pairings and not paired and planned.isdisjoint(stored.asked):
        lacking = some_of(list(pairings))
        raise SetupError(
            f"The baseline {path} lacks {lacking}, which this run gates, so nothing can be compared. {ADVICE}"
        )
    judged = [name for name in paired if prepared.tasks[name].scorer.needs_judge]
    if judged and not run.judge:
        raise SetupError(f"The baseline {path} had no judge, and this run has one for {judged[0]}. {ADVICE}")
    info = BaselineInfo(
        path=shown(path),
        model=str(run.model),
        started=run.started,
        system_prompt=run.system_prompt,
        request=run.request or {},
        has_replies=stored.has_replies,
        scored_again=is_stale,
        judge=run.judge.identity if run.judge and judged else None,
        level=goal.plan.level if ids else None,
        items=pairings,
        dropped=tuple(name for name in stored.asked if name not in planned),
        samples=run.samples,
        parent=run.parent_root or run.parent,
        verdict=stored.verdict,
        checkpoint=run.checkpoint,
    )
    if not stored.has_replies:
        changed = tuple(name for name in paired if prepared.own_scorers.get(name) != run.own_scorers.get(name))
        reader = run.second_reader.identity if run.second_reader else None
        info = replace(info, other_scorer=other_scorer, second_reader=reader, other_own_scorers=changed)
    return Baseline(info, ids, tasks, outcomes)


def _outcomes(task: Task, kept: Sequence[KeptItem], is_stale: bool) -> list[Outcome]:
    pairs = [(item, each) for item, samples in zip(task.items, kept, strict=True) for each in samples]
    paired = iter(
        score_recorded(task, [(item, each.turns) for item, each in pairs])
        if is_stale
        else [each.outcome_on(item) for item, each in pairs]
    )
    lost = Score(Status.ERROR)
    return [
        outcome
        for item, samples in zip(task.items, kept, strict=True)
        for outcome in [next(paired) for _ in samples] or [Outcome(item, ABSENT, lost)]
    ]


def _for_the_rules(kept: KeptScore) -> KeptScore:
    return replace(kept, turns=[replace(turn, second_reading=None) for turn in kept.turns])


def _check_protocol(stored: StoredRun, protocol: Protocol) -> None:
    run = stored.run
    for used in {run.protocol, (run.scored_from or run).protocol} - {protocol.name}:
        raise SetupError(f"The baseline {stored.path} used the {used} protocol, not the {protocol.name} one. {ADVICE}")
