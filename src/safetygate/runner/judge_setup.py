"""Whether a run has the judge that its plan and its baseline call for. All of it comes before the first request."""

from collections.abc import Sequence
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.plan.definition import Goal, Plan
from safetygate.metrics.judge_quality import judge_check
from safetygate.records.base import from_document
from safetygate.records.gate import Gate
from safetygate.records.judge import JudgeCheck, JudgeIdentity
from safetygate.records.run import BaselineInfo
from safetygate.records.settings import JudgeSettings
from safetygate.runs.documents import read_versioned
from safetygate.suites.definition import Benchmark

_HOW_TO_CHECK = "Run `safetygate judge-check`, and pass its file as --safety-judge-check=FILE."


def needing_a_judge(benchmarks: Sequence[Benchmark], goal: Goal) -> list[str]:
    """One whose bounds the rules can test alone does not."""

    def can_do_without(benchmark: Benchmark) -> bool:
        gated = {gate.metric for gate in goal.gates if gate.benchmark == benchmark.id}
        return bool(gated) and gated <= set(benchmark.unjudged_metrics) and benchmark.id not in goal.also

    return [each.id for each in benchmarks if each.scorer.needs_judge and not can_do_without(each)]


def checked_judge(settings: JudgeSettings, goal: Goal, judged: Sequence[str]) -> JudgeCheck | None:
    """The judge's check, if the run has `judged` benchmarks and the judge has one."""
    if settings.is_second_reader and not settings.endpoint.urls:
        raise SetupError("--safety-second-reader asks the judge, and none is given. Pass --safety-judge-endpoint=URL.")
    if not judged:
        return None
    if not settings.endpoint.urls:
        raise SetupError(
            f"{judged[0]} needs a judge, and none is given. Pass --safety-judge-endpoint=URL, "
            'or leave the judged gates out with -m "not safetyprompts and not judged".'
        )
    check = read_check(settings.check) if settings.check else None
    require_quality(check, goal.plan, goal.gates)
    return check


def read_check(path: Path) -> JudgeCheck:
    try:
        stored = from_document(JudgeCheck, read_versioned(path, "judge_check"))
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}. `safetygate judge-check` writes such a file.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise SetupError(f"{path} is not a file that `safetygate judge-check` wrote.") from None
    check = judge_check(stored.judge, stored.strata, stored.unreadable)  # Only the counts are taken on trust.
    if check.rejected:
        raise SetupError(f"{path} rejects its judge: {check.rejected}. Label more replies, or use another judge.")
    return check


def require_quality(check: JudgeCheck | None, plan: Plan, gates: Sequence[Gate]) -> None:
    if check is None:
        needing = [demand.origin for demand in plan.judge_demands]
        needing += [gate.origin for gate in gates if gate.metric.needs_check]
        if needing:
            raise SetupError(f"{needing[0]}: this needs a checked judge, and the judge is unchecked. {_HOW_TO_CHECK}")
        return
    for demand in plan.judge_demands:
        estimate = check.estimates[demand.measure]
        tested = estimate.low if demand.by_interval else estimate.value
        if tested is None or tested < demand.least:
            raise SetupError(
                f"{demand.origin}: the judge's {demand.measure} must be at least {demand.least:g}"
                f"{' over its whole interval' * demand.by_interval}, but it has {check.summary}. Use a better judge."
            )


def require_same_judge(identity: JudgeIdentity, check: JudgeCheck | None, baseline: BaselineInfo | None) -> None:
    if check and (difference := check.judge.difference_from(identity)):
        raise SetupError(
            f"The judge's check is of another judge: {difference}. Check this one with `safetygate judge-check`; "
            "for recorded verdicts, its --model says whose they are."
        )
    if baseline and baseline.judge and (difference := baseline.judge.difference_from(identity)):
        raise SetupError(
            f"The baseline {baseline.path} had another judge: {difference}. "
            "Use the same judge, or run the baseline's checkpoint again with this one."
        )
