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
    gate, result = decision.gate, decision.result
    if result is None or decision.verdict is Verdict.ERROR or not any(map(_is_unsure, result.outcomes)):
        return decision
    earlier = decision.baseline.outcomes if decision.baseline and gate.is_regression else ()
    # A reply that the baseline gave too is read alike in both, rightly or not.
    readings = [
        [now] if before and _same_reply(now, before) else _readings(now)
        for now, before in zip_longest(result.outcomes, earlier)
    ]

    def fails(pick: Callable[..., Outcome]) -> bool:
        other = _measured(result, gate.metric, [pick(each, key=gate.metric.loss) for each in readings])
        if gate.is_regression:
            return verdict_with(other, decision, regressions, level, today) is Verdict.FAIL
        return decide_bound(replace(gate, slice=None), other, today).verdict is Verdict.FAIL

    unsure = sum(len(set(map(gate.metric.loss, each))) > 1 for each in readings)
    return replace(decision, unsure=unsure, could_turn=unsure > 0 and fails(max) and not fails(min))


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
