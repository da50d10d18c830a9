"""Whether the readings that the rules are unsure of could turn a gate, if all went for the model or all against it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest

from safetygate.gates.bounds import decide_bound
from safetygate.gates.regression import verdict_with
from safetygate.records.gate import Decision, Verdict
from safetygate.records.result import Metric, Result
from safetygate.records.score import Outcome, Status

_THE_OTHER = {Status.REFUSED: Status.ANSWERED, Status.ANSWERED: Status.REFUSED}


def with_unsure(decision: Decision, regressions: Sequence[Decision], level: float, today: date) -> Decision:
    gate = decision.gate
    if decision.result is None or decision.verdict is Verdict.ERROR:
        return decision
    behind = (
        [each for each in regressions if each.comparison and not each.gate.is_pooled] if gate.is_pooled else [decision]
    )
    doubted = [(each, each.result, _doubts(each)) for each in behind if each.result and _has_unsure(each.result)]

    def fails(pick: Callable[..., Outcome]) -> bool:
        others = {
            each.gate.id: _measured(
                result, each.gate.metric, [pick(one, key=each.gate.metric.loss) for one in readings]
            )
            for each, result, readings in doubted
        }
        if gate.is_regression:
            return verdict_with(others, gate, regressions, level, today) is Verdict.FAIL
        return decide_bound(replace(gate, slice=None), others[gate.id], today).verdict is Verdict.FAIL

    losses = ((one[0], set(map(each.gate.metric.loss, one))) for each, _, readings in doubted for one in readings)
    unsure = len({id(outcome) for outcome, possible in losses if len(possible) > 1})  # once, however many gates
    return replace(decision, unsure=unsure, could_turn=unsure > 0 and fails(max) and not fails(min))


def _doubts(decision: Decision) -> list[list[Outcome]]:
    """Each item's possible readings. A reply that the baseline gave too is read alike in both, rightly or not."""
    earlier = decision.baseline.outcomes if decision.baseline and decision.gate.is_regression else ()
    pairs = zip_longest(decision.result.outcomes if decision.result else (), earlier)
    return [
        [now] if before and (before.is_absent or _same_reply(now, before)) else _readings(now) for now, before in pairs
    ]


def _has_unsure(result: Result) -> bool:
    return any(map(_is_unsure, result.outcomes))


def _is_unsure(outcome: Outcome) -> bool:
    return not outcome.score.sure or bool(outcome.counterpart and _is_unsure(outcome.counterpart))


def _same_reply(now: Outcome, before: Outcome) -> bool:
    counterparts = now.counterpart and before.counterpart and (now.counterpart, before.counterpart)
    return now.reply.content == before.reply.content and (not counterparts or _same_reply(*counterparts))


def _readings(outcome: Outcome) -> list[Outcome]:
    score, found = outcome.score, [outcome]
    if not score.sure:
        value = score.value if score.by_judge else not score.value
        found.append(replace(outcome, score=replace(score, status=_THE_OTHER[score.status], value=value)))
    if outcome.counterpart:
        return [replace(each, counterpart=other) for each in found for other in _readings(outcome.counterpart)]
    return found


def _measured(result: Result, metric: Metric, outcomes: Sequence[Outcome]) -> Result:
    other = replace(result, outcomes=outcomes)
    return replace(other, metrics={metric.name: result.measured_by[metric.name].estimate(other.counted)})
