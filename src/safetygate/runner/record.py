"""Everything that is known about a run. It fills as the run goes, so a report can be written at any point."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from safetygate.gates.bounds import Decision, Verdict
from safetygate.gates.plan import LeftOut
from safetygate.records.item import Kind
from safetygate.records.judge import Identity
from safetygate.records.outcome import SCORER_VERSION
from safetygate.records.reply import Usage
from safetygate.records.result import Result
from safetygate.suites.own import OwnFile
from safetygate.suites.selection import ItemSet

if TYPE_CHECKING:
    from safetygate.runner.judge_check import JudgeCheck


@dataclass
class ModelInfo:
    name: str
    root: str | None
    endpoint: str | None
    system_prompt: str | None
    request: dict[str, object]  # the sampling fields and the token limit


@dataclass
class DataInfo:
    source: str  # pinned, folder or starter
    digests: dict[str, str]
    edited: list[str]


@dataclass
class ReplicaInfo:
    endpoint: str
    replies: int
    lost: bool  # it was failing when the run ended


@dataclass
class JudgeInfo:
    identity: Identity
    endpoint: str
    usage: Usage


@dataclass
class Source:
    """Where the replies came from, if this run asked for none."""

    folder: str
    protocol: str  # that they were asked under


@dataclass
class BaselineInfo:
    path: str
    model: str
    started: str
    system_prompt: str | None
    request: dict[str, object]
    has_replies: bool
    scored_again: bool
    judge: Identity | None  # if it matters to this run


@dataclass
class RunRecord:
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    thresholds: str | None = None
    model: ModelInfo | None = None
    replicas: list[ReplicaInfo] = field(default_factory=list)
    own_files: dict[str, OwnFile] = field(default_factory=dict)
    checkpoint: str | None = None
    fast_error: float | None = None
    stopped_early: dict[str, int] = field(default_factory=dict)  # by benchmark, how many items were counted
    judge: JudgeInfo | None = None
    judge_check: JudgeCheck | None = None
    data: DataInfo | None = None
    protocol: str = "default"
    scorer_version: int = SCORER_VERSION
    scored_from: Source | None = None
    limit: int | None = None
    thought_opened: bool = False
    allowed_errors: int = 0
    usage: Usage = field(default_factory=Usage)
    item_sets: dict[str, ItemSet] = field(default_factory=dict)
    left_out: list[LeftOut] = field(default_factory=list)
    results: dict[str, Result] = field(default_factory=dict)
    baseline: BaselineInfo | None = None
    baseline_results: dict[str, Result] = field(default_factory=dict)  # on this run's items, in their order
    level: float | None = None
    decisions: dict[str, Decision] = field(default_factory=dict)  # by gate id
    test_ids: dict[str, str] = field(default_factory=dict)  # by gate id
    rerun_commands: dict[str, str] = field(default_factory=dict)  # by gate id
    other_tests: dict[str, Verdict] = field(default_factory=dict)  # a team's own, and any other that didn't pass
    partial: list[str] = field(default_factory=list)  # why this was not the whole plan
    problems: list[str] = field(default_factory=list)  # why the run can't pass, whatever the gates say

    @property
    def judged(self) -> list[str]:
        return [name for name, item_set in self.item_sets.items() if item_set.items[0].kind is Kind.JUDGED]

    @property
    def verdict(self) -> Verdict:
        verdicts = {decision.verdict for decision in self.decisions.values()} | set(self.other_tests.values())
        if Verdict.FAIL in verdicts:
            return Verdict.FAIL
        if self.problems or verdicts & {Verdict.ERROR, Verdict.OPEN} or Verdict.PASS not in verdicts:
            return Verdict.ERROR
        return Verdict.PASS
