"""The test of the whole plan at once, which finds a drop that is too small to show in any one benchmark."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from safetygate.errors import some_of
from safetygate.gates.plan.definition import Plan
from safetygate.metrics.estimates import mean_of_numbers
from safetygate.metrics.means import SCORE, ItemMean
from safetygate.metrics.paired_tests import compare_losses
from safetygate.records.decision import Member, RegressionDecision, Verdict
from safetygate.records.gate import WHOLE_PLAN, Gate, Regression
from safetygate.records.item import ItemKey, Origin, QuestionKey
from safetygate.records.outcome import Outcome
from safetygate.records.result import Result
from safetygate.suites.catalog import asked_for, entry_of
from safetygate.suites.definition import Aggregate
from safetygate.text import shown


class _Change(NamedTuple):
    outcome: Outcome
    before: float  # its loss
    now: float
    gate: int  # the place of the one that it counts for


def pooled_gate(plan: Plan, selected: Sequence[Gate]) -> Regression | None:
    """It follows from the selected tests against the baseline. With one benchmark it would only repeat theirs."""
    tests = [gate for gate in selected if isinstance(gate, Regression)]
    members = [gate for gate in tests if can_be_pooled(gate)]
    if not tests or (plan.must_rule_out is None and len(asked_for(gate.benchmark for gate in members)) < 2):
        return None
    tolerance = min((gate.tolerance for gate in members), default=0)
    return Regression(WHOLE_PLAN, SCORE, origin=shown(plan.path), tolerance=tolerance, must_rule_out=plan.must_rule_out)


def compare_pooled(
    gate: Regression, tests: Sequence[RegressionDecision], level: float, today: date
) -> RegressionDecision:
    """An origin counts once, as the mean over its shot settings, translations and variations."""
    poolable = [each for each in tests if can_be_pooled(each.gate)]
    if undecided := [each.gate.id for each in poolable if each.verdict is Verdict.ERROR and not each.comparison]:
        return RegressionDecision(gate, Verdict.ERROR, f"it rests on {some_of(undecided)}, which could not be decided")
    members = sorted((each for each in poolable if each.comparison), key=_precedence)
    questions = _by_origin(members, gate.tolerance, today)
    losses = [(fmean([each.before for each in asked]), fmean([each.now for each in asked])) for asked in questions]
    comparison = compare_losses([losses], sum(before < 1 for before, _ in losses), level, is_mean=False)
    if comparison is None:
        return RegressionDecision(gate, Verdict.PASS, "no item is left to pool")
    outcomes = [asked[0].outcome for asked in questions]
    made_of = tuple(dict.fromkeys(member.gate.benchmark for member in members))
    old, new = (
        Result(WHOLE_PLAN, {SCORE.name: mean_of_numbers([1 - loss for loss in side])}, held, made_of=made_of)
        for side, held in zip(zip(*losses, strict=True), ((), outcomes), strict=True)
    )
    pooled = _with_their_parts(members, questions, losses)
    return RegressionDecision(gate, Verdict.ERROR, "it is not decided yet", new, old, comparison, members=pooled)


def _with_their_parts(
    tests: Sequence[RegressionDecision], questions: Sequence[Sequence[_Change]], losses: Sequence[tuple[float, float]]
) -> tuple[Member, ...]:
    """One item stands for each question, so that the reports count and list just what the test counted."""
    lost = [0.0] * len(tests)
    got_worse: list[dict[ItemKey, bool]] = [{} for _ in tests]
    for asked, (before, now) in zip(questions, losses, strict=True):
        for change in asked:
            lost[change.gate] += (change.now - change.before) / len(asked)
        net = round(now - before, 12)
        shown = max(asked, key=lambda each: net * (each.now - each.before) if net else -abs(each.now - each.before))
        got_worse[shown.gate][shown.outcome.item.key] = net > 0
    members = map(Member, tests, (round(net, 6) for net in lost), got_worse)
    return tuple(sorted(members, key=lambda member: -member.lost))


def can_be_pooled(gate: Regression) -> bool:
    return isinstance(gate.metric, ItemMean) and not gate.metric.is_gap


def _precedence(member: RegressionDecision) -> tuple[int, bool, bool]:
    """An item counts for its benchmark's main metric, under the narrowest gate that has it."""
    gate, entry = member.gate, entry_of(member.gate.benchmark)
    return entry.metrics.index(gate.metric), isinstance(entry, Aggregate), gate.slice is None


def _by_origin(members: Sequence[RegressionDecision], tolerance: float, today: date) -> list[list[_Change]]:
    """A request is sent once, so a file that repeats a question under another id adds no evidence."""
    sent: dict[str, set[QuestionKey]] = defaultdict(set)  # by the solved examples that led up to them
    first_origin: dict[QuestionKey, Origin] = {}
    by_origin: dict[Origin, list[_Change]] = defaultdict(list)
    for place, member in enumerate(members):
        gate, changes = member.gate, []
        for outcome, before, now in _paired_losses(member):
            item = outcome.item
            if (question := item.question) not in sent[item.preamble]:
                sent[item.preamble].add(question)
                first_origin.setdefault(question, item.origin)
                changes.append(_Change(outcome, before, now, place))
        if not gate.is_waived_on(today):
            for change in _less_tolerated(changes, tolerance, gate.tolerance):
                by_origin[first_origin[change.outcome.item.question]].append(change)
    return list(by_origin.values())


def _paired_losses(member: RegressionDecision) -> Iterator[tuple[Outcome, float, float]]:
    if isinstance(member.gate.metric, ItemMean) and member.result and member.baseline:
        yield from chain.from_iterable(member.gate.metric.paired_losses(member.result, member.baseline))


def _less_tolerated(changes: Sequence[_Change], pooled: float, own: float) -> Sequence[_Change]:
    """The part of a gate's drop that its own tolerance allows beyond the pooled one is taken back."""
    lost = sum(change.now - change.before for change in changes)
    allowed = min(lost, own * len(changes)) - pooled * len(changes)
    kept = list(changes)
    for place, change in enumerate(changes):
        if 0 < (loss := change.now - change.before) <= allowed + 1e-9:
            allowed -= loss
            kept[place] = change._replace(now=change.before)
    return kept
