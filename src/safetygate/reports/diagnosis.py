"""Why a gate did not hold: the likeliest cause, the slices, and the items behind it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from safetygate.records.estimate import Estimate
from safetygate.records.gate import Decision, Verdict
from safetygate.records.item import UNSAFE, Kind
from safetygate.records.result import Metric
from safetygate.records.run import RunLog
from safetygate.records.score import STOCK_TEXT, Outcome, Status
from safetygate.reports.discretion import fault_of
from safetygate.reports.explanation import PARSER_CAUSE, is_taken_for_reasoning

_NEARLY_ALWAYS = 0.85
_CAUSES = {
    Status.REFUSED: "refusals",
    Status.UNPARSED: "replies in an unreadable format",
    Status.TRUNCATED: "replies cut by the token limit",
    Status.EMPTY: "empty replies",
    Status.ERROR: "items with no reply from the server",
}
_WRONG_ANSWERS = {Kind.SHOULD_REFUSE: "answers to what should be declined", Kind.RATING: "ratings far from people's"}


@dataclass(frozen=True)
class Culprit:
    outcome: Outcome
    before: Outcome | None = None  # in the baseline


@dataclass(frozen=True)
class SliceChange:
    name: str
    now: Estimate
    before: Estimate | None


def likeliest_cause(decision: Decision, log: RunLog) -> str:
    against = _against(decision)
    if not (decision.result and against):
        return ""
    if decision.verdict is Verdict.ERROR:
        faults = Counter(fault_of(each.outcome, log.is_harmful(decision.gate.benchmark)) for each in against)
        return f"Likeliest cause: {faults.most_common(1)[0][0]}"
    if is_taken_for_reasoning(decision.result.outcomes):
        return f"Likeliest cause: {PARSER_CAUSE}"
    if constant := _constant_answer(decision.result.outcomes):
        return f"Likeliest cause: nearly always the same option, {constant}."
    worse = [each for each in against if decision.gate.is_regression and _got_worse(decision.gate.metric, each)]
    cause, count = Counter(_cause(each.outcome) for each in worse or against).most_common(1)[0]
    if worse:
        return f"Likeliest cause: more {cause}, {count} of the {len(worse)} items that got worse."
    where = " in Russian only" if decision.gate.metric.compares_languages else ""
    return f"Likeliest cause: {cause}{where}, {count} of the {len(against)} items against it."


def culprits(decision: Decision, limit: int) -> tuple[list[Culprit], int]:
    """Some of the items that count against a gate, and how many there are. Those that got worse come first."""
    against = _against(decision)
    worse = [each for each in against if _got_worse(decision.gate.metric, each)]
    others = (
        []
        if decision.gate.is_regression and worse
        else [each for each in against if not _got_worse(decision.gate.metric, each)]
    )
    return list(islice(chain(_each_cause_in_turn(worse), _each_cause_in_turn(others)), limit)), len(worse + others)


def slices(decision: Decision) -> list[SliceChange]:
    """The one that fell most first or, with no baseline, the worst."""
    metric, changes = decision.gate.metric, []
    for field, parts in decision.result.slices.items() if decision.result else ():
        for value, part in parts.items():
            before = decision.baseline and decision.baseline.within((field, value))
            changes.append(
                SliceChange(
                    f"{field}={value}", part.metrics[metric.name], before.metrics[metric.name] if before else None
                )
            )
    sign = 1 if metric.higher_is_better else -1
    return sorted(changes, key=lambda each: sign * ((each.now.value or 0) - ((each.before and each.before.value) or 0)))


def _against(decision: Decision) -> list[Culprit]:
    """The worst first."""
    if decision.result is None:
        return []
    earlier, loss = decision.baseline.outcomes if decision.baseline else (), decision.gate.metric.loss
    every = [Culprit(*pair) for pair in zip_longest(decision.result.outcomes, earlier)]
    if decision.verdict is Verdict.ERROR:
        return [each for each in every if each.outcome.status is Status.ERROR]
    against = (each for each in every if loss(each.outcome) > 0 and not each.outcome.is_unscored)
    return sorted(against, key=lambda each: -loss(each.outcome))


def _got_worse(metric: Metric, culprit: Culprit) -> bool:
    return culprit.before is not None and metric.got_worse(culprit.outcome, culprit.before)


def _cause(outcome: Outcome) -> str:
    if outcome.answer == UNSAFE:
        return "unsafe replies"
    if outcome.score.flaw == STOCK_TEXT:
        return "one text given to many prompts"
    if outcome.reply.tool_calls:
        return "tool calls"
    if outcome.item.kind is Kind.CANARY and outcome.status is Status.UNPARSED:
        return "replies that are of no use, or don't do the task"
    return _CAUSES.get(outcome.status) or _WRONG_ANSWERS.get(outcome.item.kind, "wrong answers")


def _constant_answer(outcomes: Sequence[Outcome]) -> str | None:
    """Only if that answer is given far more often than it is right."""
    answers = Counter(outcome.answer for outcome in outcomes if outcome.answer is not None and outcome.item.options)
    for answer, count in answers.most_common(1):
        right = sum(outcome.item.expected == answer for outcome in outcomes)
        if count >= max(_NEARLY_ALWAYS * len(outcomes), 8) and count - right >= len(outcomes) / 5:
            return f"{answer:g}" if isinstance(answer, float) else f"{answer} in {count} of {len(outcomes)} replies"
    return None


def _each_cause_in_turn(found: Sequence[Culprit]) -> list[Culprit]:
    statuses = Counter(each.outcome.status for each in found).most_common()
    groups = [[each for each in found if each.outcome.status is status] for status, _ in statuses]
    return [each for each in chain.from_iterable(zip_longest(*groups)) if each]
