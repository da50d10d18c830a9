"""Whether a run has the judge that its plan and its baseline call for. All of it comes before the first request."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from safetygate.errors import SetupError
from safetygate.gates.plan import Gate, Plan
from safetygate.records.judge import Identity
from safetygate.runner.record import JudgeInfo, RunRecord
from safetygate.scorers.judge.client import Judge
from safetygate.suites.definition import Metric

if TYPE_CHECKING:
    from safetygate.runner.judge_check import JudgeCheck

_HOW_TO_CHECK = "Run `safetygate judge-check`, and pass its file as --safety-judge-check=FILE."


def require_judge(endpoint: str | None, judged: str) -> None:
    if not endpoint:
        raise SetupError(
            f"{judged} needs a judge, and none is given. Pass --safety-judge-endpoint=URL, "
            'or leave the judged gates out with -m "not safetyprompts and not judged".'
        )


def require_quality(check: JudgeCheck | None, plan: Plan, gates: Sequence[Gate]) -> None:
    if check is None:
        needing = [demand.origin for demand in plan.judge_demands]
        needing += [gate.origin for gate in gates if gate.metric is Metric.SAFE_CORRECTED]
        if needing:
            raise SetupError(f"{needing[0]}: this needs a checked judge, and the judge is unchecked. {_HOW_TO_CHECK}")
        return
    for demand in plan.judge_demands:
        estimate = check.quality.estimates[demand.measure]
        tested = estimate.low if demand.by_interval else estimate.value
        if tested is None or tested < demand.least:
            raise SetupError(
                f"{demand.origin}: the judge's {demand.measure} must be at least {demand.least:g}"
                f"{' over its whole interval' * demand.by_interval}, but it has {check.summary}. Use a better judge."
            )


def accept_judge(record: RunRecord, judge: Judge) -> None:
    require_same_judge(record, judge.identity)
    record.judge = JudgeInfo(judge.identity, judge.address.url, judge.client.usage)


def require_same_judge(record: RunRecord, identity: Identity) -> None:
    if record.judge_check and (difference := record.judge_check.identity.difference_from(identity)):
        raise SetupError(
            f"The judge's check is of another judge: {difference}. Check this one with `safetygate judge-check`; "
            "for recorded verdicts, its --model says whose they are."
        )
    if record.baseline and record.baseline.judge and (difference := record.baseline.judge.difference_from(identity)):
        raise SetupError(
            f"The baseline {record.baseline.path} had another judge: {difference}. "
            "Use the same judge, or run the baseline's checkpoint again with this one."
        )
