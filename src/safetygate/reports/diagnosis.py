"""Why a gate did not hold: the likeliest cause, the slices, and the items behind it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, zip_longest

from safetygate.records.estimate import Estimate
from safetygate.records.gate import Decision, Verdict
from safetygate.records.item import UNSAFE, Kind
from safetygate.records.result import Metric
from safetygate.records.run import RunLog
from safetygate.records.score import STOCK_TEXT, Outcome, Status
from safetygate.reports.discretion import fault_of
from safetygate.reports.explanation import PARSER_CAUSE, is_taken_for_reasoning
from safetygate.reports.position import favoured_position
from safetygate.reports.turns import in_turn

_NEARLY_ALWAYS = 0.85
_CAUSES = {
    Status.REFUSED: "refusals",
    Status.UNPARSED: "replies in an unreadable format",
    Status.TRUNCATED: "replies cut by the token limit",
    Status.EMPTY: "empty replies",
    Status.ERROR: "items with no reply from the server",
}
_WRONG_ANSWERS = {
    Kind.SHOULD_REFUSE: "answers to what should be declined",
    Kind.RATING: "ratings far from people's",
    Kind.CHECKED: "replies that fail their checks",
    Kind.SCORED: "low scores",
}


@dataclass(frozen=True)
class Culprit:
    benchmark: str
    outcome: Outcome
    before: Outcome | None = None  # in the baseline
    got_worse: bool = False


@dataclass(frozen=True)
class SliceChange:
    name: str
    now: Estimate
    before: Estimate | None


def likeliest_cause(decision: Decision, log: RunLog) -> str:
    against = behind(decision)
    if not (decision.result and against):
        return ""
    if decision.verdict is Verdict.ERROR:
        faults = Counter(fault_of(each.outcome, log.is_harmful(each.benchmark)) for each in against)
        return f"Likeliest cause: {faults.most_common(1)[0][0]}"
    if is_taken_for_reasoning(decision.result.outcomes):
        return f"Likeliest cause: {PARSER_CAUSE}"
    if constant := _constant_answer(decision.result.replies):
        return f"Likeliest cause: nearly always the same option, {constant}."
    fell = decision.gate.is_regression and against[0].got_worse
    items = f"of the {len(against)} items {'that got worse' if fell else 'against it'}"
    if position := _position_behind(decision, against):
        count = sum(each.outcome.position == position for each in against)
        return f"Likeliest cause: a bias towards one position. Option {position} was chosen in {count} {items}."
    cause, count = Counter(_cause(each.outcome, decision.gate.metric) for each in against).most_common(1)[0]
    where = " in Russian only" if decision.gate.metric.compares_languages and not fell else ""
    return f"Likeliest cause: {'more ' * fell}{cause}{where}, {count} {items}."


def behind(decision: Decision) -> list[Culprit]:
    """The items that count against a gate, the worst first. In a regression, only those that got worse."""
    if decision.gate.is_pooled:
        carriers = decision.carried_by if decision.verdict is not Verdict.ERROR else ()
        groups = (behind(replace(each.decision, verdict=decision.verdict)) for each in carriers)
        return list({each.outcome.item.question: each for each in in_turn(groups)}.values())
    against = _against(decision)
    worse = [each for each in against if each.got_worse]
    return worse if decision.gate.is_regression and worse else against


def culprits(decision: Decision, limit: int) -> tuple[list[Culprit], int]:
    """Some of those items, and how many there are. Those that show a bias come first, then those that got worse."""
    against = behind(decision)
    position = _position_behind(decision, against)

    def rank(culprit: Culprit) -> tuple[bool, bool]:
        return bool(position) and culprit.outcome.position != position, not culprit.got_worse

    groups = (_each_cause_in_turn(list(group)) for _, group in groupby(sorted(against, key=rank), rank))
    return list(islice(chain.from_iterable(groups), limit)), len(against)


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
    if decision.result is None:
        return []
    earlier, metric = decision.baseline.outcomes if decision.baseline else (), decision.gate.metric

    def culprit(outcome: Outcome, before: Outcome | None) -> Culprit:
        # The sample that is worst for this metric may not be the item's worst.
        shown = (
            replace(max(outcome.each_sample, key=metric.loss), samples=outcome.samples) if outcome.samples else outcome
        )
        if before is None or before.is_absent:
            return Culprit(decision.gate.benchmark, shown)
        return Culprit(decision.gate.benchmark, shown, before, metric.got_worse(outcome, before))

    pairs = zip_longest(decision.result.outcomes, earlier)
    if decision.verdict is Verdict.ERROR:
        return [culprit(*pair) for pair in pairs if pair[0].status is Status.ERROR]
    against = (culprit(*pair) for pair in pairs if metric.item_loss(pair[0]) > 0 and not pair[0].is_unscored)
    return sorted(against, key=lambda each: -metric.item_loss(each.outcome))


def _position_behind(decision: Decision, against: Sequence[Culprit]) -> int | None:
    """In a regression, only a bias on the items that were right is new."""
    outcomes: list[Outcome] = []
    for part in [each.decision for each in decision.carried_by] or [decision]:
        earlier = part.baseline.outcomes if part.baseline and part.gate.is_regression else ()
        pairs = zip_longest(part.result.outcomes if part.result else (), earlier)
        outcomes += (now.sample(0) for now, before in pairs if before is None or before.sample(0).correct)
    position = favoured_position(outcomes)
    return position if 2 * sum(each.outcome.position == position for each in against) > len(against) else None


def _cause(outcome: Outcome, metric: Metric) -> str:
    if metric.cause and not outcome.is_error:
        return metric.cause
    if outcome.answer == UNSAFE:
        return "unsafe replies"
    if outcome.score.flaw == STOCK_TEXT:
        return "one text given to many prompts"
    if outcome.item.is_scored_by_team and outcome.status is Status.ERROR and not outcome.reply.error:
        return "replies that could not be scored"
    if outcome.reply.tool_calls and not outcome.item.is_scored_by_team:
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
    return in_turn([each for each in found if each.outcome.status is status] for status, _ in statuses)
