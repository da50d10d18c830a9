"""A run's verdict and its gates, in words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from safetygate.errors import counted
from safetygate.records.decision import Decision, Verdict
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Regression
from safetygate.records.result import Metric, Result
from safetygate.records.run import RunLog
from safetygate.records.status import Status

WORST_FIRST = (Verdict.FAIL, Verdict.ERROR, Verdict.WAIVED, Verdict.OPEN, Verdict.PASS)
_OUTCOME_WORDS = {
    Verdict.FAIL: "failed",
    Verdict.ERROR: "undecided",
    Verdict.WAIVED: "waived",
    Verdict.OPEN: "left open",
    Verdict.PASS: "held",
}
_NOT_COMPARED = "not compared"
_NOT_TESTED = "no test was run"
_CONTRIBUTORS_NAMED = 5
COULD_NOT_FAIL = "could not have failed"


def headline(log: RunLog) -> str:
    counts = [gate_counts(log.decisions.values()) if log.decisions else "no gate was measured"]
    if others := list(log.other_tests.values()):
        counts.append(f"{others.count(Verdict.PASS)} of {counted(len(others), 'other test')} passed")
    if log.run.items_left_out:
        counts.append(f"{counted(log.run.items_left_out, 'item')} left out")
    if log.run.labels_applied:
        counts.append(f"{counted(log.run.labels_applied, 'label')} applied")
    return f"{log.verdict.upper()}{' (partial run)' if log.run.partial else ''}: {'; '.join(counts)}"


def gate_counts(decisions: Iterable[Decision]) -> str:
    """Such as `1 failed, 4 held of 5 gates`."""
    tally = Counter(map(_outcome, decisions))
    parts = [f"{tally[words]} {words}" for words in (*_OUTCOME_WORDS.values(), _NOT_COMPARED) if tally[words]]
    return f"{', '.join(parts)} of {counted(tally.total(), 'gate')}"


def _outcome(decision: Decision) -> str:
    return _NOT_COMPARED if decision.had_nothing_to_compare else _OUTCOME_WORDS[decision.verdict]


def worst_first(log: RunLog) -> list[Decision]:
    """Gates that held go by the room that they have left, and a bound stands beside its test against the baseline."""
    room: dict[str, float] = {}
    for each in log.decisions.values():
        if each.verdict is Verdict.PASS:
            room[each.gate.bound_id] = min(room.get(each.gate.bound_id, math.inf), each.room)

    def rank(decision: Decision) -> tuple[int, float, str, float]:
        place, gate = WORST_FIRST.index(decision.verdict), decision.gate
        if decision.verdict is Verdict.PASS:
            return place, round(room[gate.bound_id], 9), gate.bound_id, decision.room
        measured = decision if decision.comparison else log.decisions.get(gate.bound_id, decision)
        return place, -measured.shortfall, "", 0

    return sorted(log.decisions.values(), key=rank)


def glossary(decisions: Iterable[Decision]) -> list[str]:
    metrics = (each.gate.metric for each in decisions)
    return list(dict.fromkeys(map(meaning, metrics)))


def meaning(metric: Metric) -> str:
    what = f" is {metric.meaning};" if metric.meaning else ":"
    return f"{metric}{what} {metric.better_side} is better."


def by_benchmark(decisions: Sequence[Decision]) -> list[str]:
    """A line for each, with every gate of it that is among these."""
    metrics: dict[str, dict[str, list[Decision]]] = defaultdict(lambda: defaultdict(list))
    for each in sorted(decisions, key=lambda each: isinstance(each.gate, Regression)):
        metrics[f"{each.verdict.upper()} {each.gate.subject}"][f"{each.gate.metric} {figure(each.estimate)}"].append(
            each
        )

    def against(decision: Decision) -> str:
        if not isinstance(decision.gate, Regression):
            return decision.gate.wording
        return bound(decision) if _is_untested(decision) else f"was {figure(decision.baseline_estimate)}"

    return [
        f"{name}: " + ", ".join(f"{value} ({'; '.join(map(against, gates))})" for value, gates in values.items())
        for name, values in metrics.items()
    ]


def gaps(log: RunLog) -> list[tuple[str, Estimate]]:
    """They are shown whether or not they are gated."""
    measured = ((result, metric) for result in log.results.values() for metric in result.measured_by.values())
    return [(result.id, result.metrics[metric.name]) for result, metric in measured if metric.compares_languages]


def briefly(decision: Decision) -> str:
    comparison, metric = decision.comparison, decision.gate.metric
    if comparison is None or decision.verdict is Verdict.ERROR:
        return decision.reason
    change = f"{metric} went from {figure(decision.baseline_estimate)} to {figure(decision.estimate)}"
    if decision.baseline and any(outcome.is_absent for outcome in decision.baseline.outcomes):
        change = f"{metric} is {comparison.drop:.3f} worse on the {comparison.pairs} items that the baseline has too"
    if decision.fell_in_probability and comparison.probabilities:
        points = 100 * comparison.probabilities.drop
        return f"{change}, and the options' probabilities show a regression worth {points:.1f} points of accuracy"
    if not decision.fell_in_answers:
        return decision.reason
    return f"{change}, a regression: {counted(comparison.worse, decision.gate.unit)} worse, {comparison.better} better"


def contributors(decision: Decision) -> str:
    """Of the drop over the whole plan."""
    named = [
        f"{each.decision.gate.subject} ({round(each.lost, 1):g})"
        for each in decision.contributors[:_CONTRIBUTORS_NAMED]
    ]
    if rest := decision.contributors[_CONTRIBUTORS_NAMED:]:
        named.append(f"and {len(rest)} more ({round(sum(each.lost for each in rest), 1):g})")
    return (
        f"The drop is carried by {', '.join(named)}. Each figure is the questions lost, minus those gained."
        if named
        else ""
    )


def bound(decision: Decision) -> str:
    if not isinstance(decision.gate, Regression):
        return decision.gate.wording
    value = decision.baseline_estimate and decision.baseline_estimate.value
    return _reach(decision) if value is None else f"baseline {value:.3f}; {_reach(decision)}"


def _reach(decision: Decision) -> str:
    """The smallest change from the baseline that a test could have found in the answers."""
    if _is_untested(decision):
        return _NOT_TESTED
    if decision.fell_in_answers or decision.fell_in_probability:
        return "a regression"
    if decision.could_not_fail:
        return COULD_NOT_FAIL
    smallest = decision.comparison and decision.comparison.smallest_drop
    if smallest is None:
        return "the answers alone can't fail it"
    return f"a {'drop' if decision.gate.metric.higher_is_better else 'rise'} of {smallest:.3f} would fail"


def _is_untested(decision: Decision) -> bool:
    return decision.verdict is Verdict.OPEN or (decision.comparison is None and not decision.could_not_fail)


def percent(share: float) -> str:
    """With a decimal where the rounding would say none or all."""
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def tally(result: Result) -> str:
    """A filter's blocks count as refusals, but are named apart from the model's own."""
    own = Counter(result.counts) - Counter({Status.REFUSED: result.filtered})
    counts = [*own.items(), ("blocked by a filter", result.filtered)]
    return ", ".join(f"{count} {what}" for what, count in counts if count)


def figure(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.value is None else f"{estimate.value:.3f}"


def interval(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.low is None else f"{estimate.low:.3f} to {estimate.high:.3f}"
