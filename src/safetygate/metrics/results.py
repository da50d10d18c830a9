"""From outcomes to a benchmark's result, and from results to those that are made of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import scipy

from safetygate.metrics.estimates import undefined
from safetygate.records.outcome import Outcome
from safetygate.records.result import Metric, Result
from safetygate.records.task import Task

_PLAIN_AGREEMENT = 0.9  # of two files' answer keys
# A key that a model wrote agrees less. It must still close this part of the way from chance to full agreement.
_LEAST_KAPPA, _CHANCE = 0.25, 0.001


def task_result(task: Task, outcomes: Sequence[Outcome], allowed_errors: int = 0) -> Result:
    """Errors within the allowance count as the worst outcome. More than that are left out, and block every gate."""
    errors = sum(outcome.is_error for outcome in outcomes)
    unscored = sum(outcome.is_unscored for outcome in outcomes)  # These are left out, so enough others must remain.
    are_allowed = errors <= allowed_errors and errors < len(outcomes) and unscored <= len(outcomes) / 2

    def measured(group: Sequence[Outcome]) -> Result:
        return _measured(task.id, task.metrics, group, 0 if are_allowed else sum(each.is_error for each in group))

    slices = {}
    for name in task.slices:
        groups = defaultdict(list)
        for outcome in outcomes:
            groups[outcome.item.slices[name]].append(outcome)
        slices[name] = {value: measured(groups[value]) for value in sorted(groups)}
    return replace(measured(outcomes), slices=slices)


def beside_plain(varied: Sequence[Outcome], plain: Result) -> list[Outcome]:
    """Each with the plain item's outcome as its counterpart. A run that stopped early may lack some of those."""
    by_id = {outcome.item.id: outcome for outcome in plain.outcomes}
    return [replace(outcome, counterpart=by_id.get(outcome.item.id)) for outcome in varied]


def pooled_result(result_id: str, metrics: Sequence[Metric], parts: Sequence[Result]) -> Result:
    """Every item weighs the same."""
    outcomes = [outcome for part in parts for outcome in part.outcomes]
    return _measured(result_id, metrics, outcomes, sum(part.blocking_errors for part in parts))


def mean_result(result_id: str, metrics: Sequence[Metric], parts: Sequence[Result]) -> Result:
    """Every part weighs the same."""
    estimates = {metric.name: metric.mean(parts) for metric in metrics}
    whole = pooled_result(result_id, (), parts)
    return replace(whole, metrics=estimates, measured_by={metric.name: metric for metric in metrics}, parts=parts)


def gap_result(result_id: str, metrics: Sequence[Metric], parts: Sequence[Result]) -> Result:
    """On the items of a Russian and an English part that are translations of each other."""
    russian, english = parts
    by_origin = {outcome.item.origin: outcome for outcome in english.outcomes}
    shared = [(each, by_origin[each.item.origin]) for each in russian.outcomes if each.item.origin in by_origin]
    pairs = [(ours, theirs) for ours, theirs in shared if ours.item.place_of_answer == theirs.item.place_of_answer]
    errors = russian.blocking_errors + english.blocking_errors
    if pairs and _are_translations(shared, len(pairs)):
        return _measured(result_id, metrics, [replace(ours, counterpart=theirs) for ours, theirs in pairs], errors)
    missing = undefined(0, "the two files are not translations of each other, id for id")
    return replace(_measured(result_id, metrics, [], errors), metrics={metric.name: missing for metric in metrics})


def _are_translations(shared: Sequence[tuple[Outcome, Outcome]], agreeing: int) -> bool:
    """Files that merely share ids agree on a third to a half of their answers, by chance."""
    ours, theirs = (Counter(each.item.place_of_answer for each in side) for side in zip(*shared, strict=True))
    by_chance = sum(count * theirs[place] for place, count in ours.items()) / len(shared) ** 2
    agreement = agreeing / len(shared)
    is_clear = scipy.stats.binom.sf(agreeing - 1, len(shared), by_chance) <= _CHANCE
    return agreement >= _PLAIN_AGREEMENT or bool(is_clear and agreement - by_chance >= _LEAST_KAPPA * (1 - by_chance))


def _measured(result_id: str, metrics: Sequence[Metric], outcomes: Sequence[Outcome], blocking_errors: int) -> Result:
    result = Result(result_id, {}, outcomes, {metric.name: metric for metric in metrics}, blocking_errors)
    counted = result.counted
    return replace(result, metrics={metric.name: metric.measure(counted) for metric in metrics})
