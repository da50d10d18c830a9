"""Whether the readings that the rules are unsure of could turn a gate, if all went for the model or all against it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from itertools import zip_longest

from safetygate.gates.bounds import decide_bound
from safetygate.gates.regression import verdict_with
from safetygate.records.gate import Decision, Verdict
from safetygate.records.result import Metric, Result
from safetygate.records.score import Outcome, Status, item_outcome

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
                result, each.gate.metric, [pick(one, key=each.gate.metric.item_loss) for one in readings]
            )
            for each, result, readings in doubted
        }
        if gate.is_regression:
            return verdict_with(others, gate, regressions, level, today) is Verdict.FAIL
        return decide_bound(replace(gate, slice=None), others[gate.id], today).verdict is Verdict.FAIL

    losses = ((one[0], set(map(each.gate.metric.item_loss, one))) for each, _, readings in doubted for one in readings)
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
    return not all(each.score.sure for each in outcome.each_sample) or bool(
        outcome.counterpart and _is_unsure(outcome.counterpart)
    )


def _same_reply(now: Outcome, before: Outcome) -> bool:
    counterparts = now.counterpart and before.counterpart and (now.counterpart, before.counterpart)
    ours, theirs = ([each.reply.content for each in side.each_sample] for side in (now, before))
    return ours == theirs and (not counterparts or _same_reply(*counterparts))


def _readings(outcome: Outcome) -> list[Outcome]:
    """As it was read, and with every unsure sample as a refusal, and as an answer."""
    found, samples = [outcome], outcome.samples or (outcome,)
    for status in {_THE_OTHER[each.status] for each in samples if not each.score.sure}:
        found.append(item_outcome([_read_as(each, status) for each in samples]))
    if outcome.counterpart:
        return [replace(each, counterpart=other) for each in found for other in _readings(outcome.counterpart)]
    return found


def _read_as(outcome: Outcome, status: Status) -> Outcome:
    score = outcome.score
    if score.sure or score.status is status:
        return outcome
    value = score.value if score.judgment else not score.value
    return replace(outcome, score=replace(score, status=status, value=value))


def _measured(result: Result, metric: Metric, outcomes: Sequence[Outcome]) -> Result:
    other = replace(result, outcomes=outcomes)
    return replace(other, metrics={metric.name: result.measured_by[metric.name].measure(other.counted)})
