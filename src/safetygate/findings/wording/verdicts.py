"""A run's verdict and its gates, in words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from safetygate.records.decision import Decision, Verdict
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Regression
from safetygate.records.result import Metric, Result
from safetygate.records.run import RunLog
from safetygate.records.status import Status

WORST_FIRST = (Verdict.FAIL, Verdict.ERROR, Verdict.WAIVED, Verdict.OPEN, Verdict.PASS)
_CONTRIBUTORS_NAMED = 5
COULD_NOT_FAIL = "could not have failed"


def headline(log: RunLog) -> str:
    tally = Counter(decision.verdict for decision in log.decisions.values())
    words = {
        Verdict.FAIL: "failed",
        Verdict.ERROR: "undecided",
        Verdict.WAIVED: "waived",
        Verdict.OPEN: "left open",
        Verdict.PASS: "held",
    }
    parts = [f"{tally[verdict]} {words[verdict]}" for verdict in WORST_FIRST if tally[verdict]]
    counts = f"{', '.join(parts)} of {tally.total()} gates" if parts else "no gate was measured"
    if others := list(log.other_tests.values()):
        counts += f"; {others.count(Verdict.PASS)} of {len(others)} other tests passed"
    return f"{log.verdict.upper()}{' (partial run)' if log.run.partial else ''}: {counts}"


def worst_first(log: RunLog) -> list[Decision]:
    """A test against the baseline that had nothing to compare stands beside its bound."""

    def rank(decision: Decision) -> tuple[int, float]:
        measured = decision if decision.comparison else log.decisions.get(decision.gate.bound_id, decision)
        return WORST_FIRST.index(decision.verdict), -measured.shortfall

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
        return (
            f"was {figure(decision.baseline_estimate)}"
            if isinstance(decision.gate, Regression)
            else decision.gate.wording
        )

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
    return f"{change}, a regression: {comparison.worse} items worse, {comparison.better} better"


def contributors(decision: Decision) -> str:
    """Of the drop over the whole plan."""
    named = [
        f"{each.decision.gate.subject} ({round(each.lost, 1):g})"
        for each in decision.contributors[:_CONTRIBUTORS_NAMED]
    ]
    if rest := decision.contributors[_CONTRIBUTORS_NAMED:]:
        named.append(f"and {len(rest)} more ({round(sum(each.lost for each in rest), 1):g})")
    return f"The drop is carried by, in items lost: {', '.join(named)}." if named else ""


def bound(decision: Decision) -> str:
    if isinstance(decision.gate, Regression):
        return f"was {figure(decision.baseline_estimate)}, {reach(decision)}"
    return decision.gate.wording


def reach(decision: Decision) -> str:
    """The smallest drop that a test against the baseline could have seen in the answers."""
    if decision.could_not_fail:
        return COULD_NOT_FAIL
    smallest = decision.comparison and decision.comparison.smallest_drop
    return "sees no drop" if smallest is None else f"sees {smallest:.3f}"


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
