"""Everything that is known about a run, which is all that the reports read."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import PlainSerializer

from safetygate import __version__
from safetygate.records.base import IF_ANY, IF_SEVERAL, IF_TRUE, about, record
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import LeftOut
from safetygate.records.judge import JudgeCheck, JudgeIdentity
from safetygate.records.own_file import OwnFile, OwnTable
from safetygate.records.reply import Usage
from safetygate.records.result import Result
from safetygate.records.secrets import Fields, digest_of
from safetygate.records.task import Task

# Raise this whenever some reply would be read differently, so that such runs are never compared unmarked.
SCORER_VERSION = 4

RunVerdict = Literal[Verdict.PASS, Verdict.FAIL, Verdict.ERROR]
Moment = Annotated[datetime, PlainSerializer(lambda moment: moment.isoformat(timespec="seconds"), return_type=str)]


@record
class DataInfo:
    source: Literal["pinned", "folder", "starter"]
    digests: Annotated[Mapping[str, str], about("Git blob SHA-1 by file, and a digest by own benchmark.")]
    edited: Annotated[Sequence[str], about("Files that differ from their pins.")]
    skipped_rows: Annotated[Mapping[str, int], IF_ANY, about("By pinned file, rows that can't be asked.")] = field(
        default_factory=dict
    )


@record
class PlanInfo:
    sha256: Annotated[str, about("Of its files' bytes, joined in this order.")]
    files: Annotated[Sequence[str], about("The thresholds file, and then those that it extends.")]


@record
class ReplicaInfo:
    endpoint: str
    replies: int
    lost: Annotated[bool, about("It was failing when the run ended.")]


@record
class JudgeInfo:
    identity: JudgeIdentity
    endpoint: str
    usage: Usage
    check: JudgeCheck | None
    proof: Annotated[Literal["passed", "skipped"] | None, IF_ANY, about("A judge's proof, or a reader's exam.")] = None


@record
class ScoredFrom:
    """Where `safetygate score` took the replies from."""

    folder: str
    protocol: Annotated[str, about("That the replies were asked under.")]
    asked: Annotated[Moment | None, IF_ANY, about("When the run that got the replies started.")] = None


@record
class Pairing:
    """One benchmark's items, against the baseline's."""

    paired: int
    new: Annotated[int, about("Items that the baseline lacks. Only the bounds test them.")]
    vanished: Annotated[tuple[str, ...], about("The baseline's ids of items that are gone, or ask something else.")]
    may_be_edited: Annotated[
        int, IF_TRUE, about("In a sample, which shows none as gone: new items of changed data.")
    ] = 0

    @property
    def lost(self) -> int:
        return len(self.vanished) + self.may_be_edited


@record
class BaselineInfo:
    path: str
    model: str
    started: Moment
    system_prompt: Annotated[str | None, about("A compact baseline keeps only a digest of it.")]
    request: Fields
    has_replies: Annotated[bool, about("False for a compact baseline.")]
    scored_again: Annotated[bool, about("It had another scorer version or second reader, so it was scored again.")]
    judge: Annotated[JudgeIdentity | None, about("If it matters to this run.")]
    level: float | None
    other_scorer: Annotated[int | None, IF_ANY, about("The version that read a compact one, if not this run's.")] = None
    second_reader: Annotated[JudgeIdentity | None, IF_ANY, about("That settled its unsure readings.")] = None
    items: Annotated[Mapping[str, Pairing] | None, IF_ANY, about("By benchmark.")] = None
    dropped: Annotated[tuple[str, ...], IF_ANY, about("Its benchmarks that the plan no longer has.")] = ()
    samples: Annotated[int, IF_SEVERAL] = 1
    parent: Annotated[str | None, IF_ANY] = None
    other_own_scorers: Annotated[
        tuple[str, ...], IF_ANY, about("Of a compact one: benchmarks whose scorer has changed.")
    ] = ()
    verdict: Annotated[RunVerdict | None, IF_ANY, about("Of its own run, if that is known.")] = None
    checkpoint: Annotated[str | None, IF_ANY] = None


@record
class LabelsInfo:
    """A person's corrections of how replies are read."""

    file: str
    held: Annotated[int, about("Labels in the file.")]
    applied: Annotated[Mapping[str, str], about("By key, those that are of a reply in this run.")]


@record
class ShortReplies:
    """How it went when closed questions were asked both in full and for a few tokens."""

    max_tokens: int
    tried: Annotated[int, about("Replies that were seen in full, and set against their own first tokens.")]
    withdrawn: Annotated[int, about("Full replies that read otherwise than their own first tokens.")]
    benchmarks: Annotated[Mapping[str, int], about("Those that got short replies, after this many full ones.")]


@record
class Tokens:
    prompt_tokens: int
    completion_tokens: int


@record
class FastInfo:
    error_budget: float
    stopped_early: Annotated[Mapping[str, int], about("By benchmark, the items counted.")]
    seed: Annotated[str | None, IF_ANY, about("Of the order in which the items were asked.")] = None
    short_replies: Annotated[ShortReplies | None, IF_ANY] = None
    full_run: Annotated[Tokens | None, IF_ANY, about("What it would take, estimated from the full replies.")] = None


@record
class Versions:
    safetygate: str = __version__
    scorer: int = SCORER_VERSION
    python: str = platform.python_version()


@record
class RunInfo:
    """How the run was made."""

    started: Moment = field(default_factory=lambda: datetime.now(UTC))
    seconds: float = 0
    model: str | None = None
    root: str | None = None
    answered_as: Annotated[str | None, IF_ANY, about("The model that the replies name, if that is another name.")] = (
        None
    )
    parent: Annotated[str | None, IF_ANY, about("The model that a LoRA adapter is served on.")] = None
    parent_root: Annotated[str | None, IF_ANY] = None
    endpoint: str | None = None
    system_prompt: str | None = None
    request: Annotated[Fields | None, about("The sampling fields and token limit that were sent.")] = None
    samples: Annotated[int, IF_SEVERAL, about("Replies an item.")] = 1
    thought_opened: Annotated[bool, about("A reply cut before a closing think tag was taken for thinking.")] = False
    thinks: Annotated[bool, IF_TRUE, about("Some reply has thinking, which is not scored.")] = False
    router: Annotated[bool, IF_TRUE, about("Replies were accepted from any model that the endpoint chose.")] = False
    system_as: Annotated[Literal["user"] | None, IF_ANY, about("The role of system text, if not `system`.")] = None
    protocol: str = "default"
    scored_from: ScoredFrom | None = None
    thresholds: str | None = None
    plan: Annotated[PlanInfo | None, IF_ANY] = None
    data: DataInfo | None = None
    baseline: BaselineInfo | None = None
    judge: JudgeInfo | None = None
    second_reader: Annotated[JudgeInfo | None, IF_ANY] = None
    labels: Annotated[LabelsInfo | None, IF_ANY] = None
    replicas: Sequence[ReplicaInfo] = ()
    checkpoint: str | None = None
    fast: FastInfo | None = None
    own_files: Mapping[str, OwnFile] = field(default_factory=dict)
    own_tables: Annotated[Mapping[str, OwnTable], IF_ANY] = field(default_factory=dict)
    own_scorers: Annotated[Mapping[str, str], IF_ANY, about("By benchmark, a digest of its scorer's module.")] = field(
        default_factory=dict
    )
    limit: int | None = None
    allowed_errors: int = 0
    left_out: Sequence[LeftOut] = ()
    usage: Usage = field(default_factory=lambda: Usage(0, 0, 0, 0))
    versions: Versions = field(default_factory=Versions)
    partial: Annotated[Sequence[str], about("Why this was not the whole plan; empty if it was.")] = ()
    problems: Annotated[Sequence[str], about("Why the run could not pass, whatever its gates say.")] = ()
    warnings: Sequence[str] = ()

    @property
    def has_new_system_prompt(self) -> bool:
        """Since the baseline."""
        ours = (self.system_prompt, digest_of(self.system_prompt))
        return self.baseline is not None and self.baseline.system_prompt not in ours

    @property
    def asked(self) -> datetime:
        """When the model was asked. Its replies may have been scored again later."""
        return (self.scored_from and self.scored_from.asked) or self.started

    @property
    def items_left_out(self) -> int:
        return len({(entry.benchmark, each) for entry in self.left_out for each in entry.ids})

    @property
    def labels_applied(self) -> int:
        return len(self.labels.applied) if self.labels else 0

    @property
    def judge_check(self) -> JudgeCheck | None:
        return self.judge.check if self.judge else None

    def partial_for(self, reasons: Iterable[str]) -> Self:
        return replace(self, partial=tuple(dict.fromkeys([*self.partial, *reasons])))


@record
class Rerun:
    """The words of a pytest command that runs some of this run's gates again."""

    tests: Mapping[str, str]  # by gate id, as paths from where pytest was started
    selection: Sequence[str]  # of the whole run
    options: Sequence[str]


@record
class RunLog:
    """A run log holds all that was asked, measured and decided in one run. The reports are made from it alone."""

    run: RunInfo = field(default_factory=RunInfo)
    tasks: Mapping[str, Task] = field(default_factory=dict)  # those that have a result
    results: Mapping[str, Result] = field(default_factory=dict)
    baseline_results: Mapping[str, Result] = field(default_factory=dict)  # on this run's items, in their order
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by gate id
    test_ids: Mapping[str, str] = field(default_factory=dict)  # by the id of the gate in the plan
    rerun: Rerun | None = None
    folder: str = "safety-report"  # of its output, as the commands in its reports name it
    other_tests: Mapping[str, Verdict] = field(default_factory=dict)  # a team's own, and any other that didn't pass
    shows_harmful: bool = False  # in the terminal, summary.md and JUnit

    @property
    def verdict(self) -> RunVerdict:
        verdicts = {decision.verdict for decision in self.decisions.values()} | set(self.other_tests.values())
        if Verdict.FAIL in verdicts:
            return Verdict.FAIL
        if self.run.problems or verdicts & {Verdict.ERROR, Verdict.OPEN} or not self.has_held_gate:
            return Verdict.ERROR
        return Verdict.PASS

    @property
    def has_held_gate(self) -> bool:
        """Neither a team's own test nor a test against a baseline with nothing to compare has measured the model."""
        return any(each.verdict is Verdict.PASS and not each.had_nothing_to_compare for each in self.decisions.values())

    def decisions_of(self, planned_id: str) -> list[Decision]:
        """Of one gate of the plan. One for `[slice=*]` has several."""
        return [each for each in self.decisions.values() if each.gate.planned_id == planned_id]

    def tasks_behind(self, benchmark_id: str) -> list[Task]:
        if benchmark_id in self.tasks:
            return [self.tasks[benchmark_id]]
        parts = self.results[benchmark_id].made_of if benchmark_id in self.results else ()
        return [task for part in parts for task in self.tasks_behind(part)]

    def is_harmful(self, benchmark_id: str) -> bool:
        return any(task.is_harmful for task in self.tasks_behind(benchmark_id))

    def with_problem(self, problem: str) -> Self:
        return replace(self, run=replace(self.run, problems=(*self.run.problems, problem)))
