"""The words and the examples that every report uses, so that they all tell the same story."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, islice, zip_longest

from safetygate.benchmarks.definition import Metric
from safetygate.benchmarks.item import Kind
from safetygate.gates.verdict import Finding, Verdict
from safetygate.metrics.result import Estimate, Result, is_favourable
from safetygate.reading.outcome import Outcome, Status
from safetygate.run.record import RunRecord

_ORDER = (Verdict.FAIL, Verdict.ERROR, Verdict.WAIVED, Verdict.PASS)
_HALF_A_STEP = 25  # of the rating scale: a rating this near to people's is the best on offer
_TOKEN_ADVICE = "Raise --safety-max-tokens."
_THINKING_ADVICE = (
    "The model thinks before it answers: pass --safety-reasoning, raise --safety-max-tokens, "
    "or switch thinking off with --safety-extra-body."
)


def headline(record: RunRecord) -> str:
    tally = Counter([*(finding.verdict for finding in record.findings.values()), *record.other_tests.values()])
    words = {Verdict.FAIL: "failed", Verdict.ERROR: "undecided", Verdict.WAIVED: "waived", Verdict.PASS: "held"}
    parts = [f"{tally[verdict]} {words[verdict]}" for verdict in _ORDER if tally[verdict]]
    counts = f"{', '.join(parts)} of {tally.total()} gates" if parts else "nothing was measured"
    return f"{record.verdict.upper()}{' (partial run)' if record.partial else ''}: {counts}"


def worst_first(record: RunRecord) -> list[Finding]:
    return sorted(record.findings.values(), key=lambda finding: (_ORDER.index(finding.verdict), -finding.shortfall))


def notes(record: RunRecord) -> list[str]:
    """What a reader must know beside the verdict."""
    lines = [f"Partial run: {reason}." for reason in record.partial]
    if record.scored_from:
        lines.append(f"Scored again from the replies in {record.scored_from.folder}; no request was sent.")
    for finding in record.findings.values():
        if waiver := finding.gate.waiver:
            state = {Verdict.PASS: "was not needed", Verdict.WAIVED: "was used", Verdict.FAIL: "has expired"}
            lines.append(
                f"The waiver of {finding.gate.id} until {waiver.until} "
                f"{state.get(finding.verdict, 'does not cover errors')}: {waiver.reason}"
            )
    for entry in record.left_out:
        lines.append(f"Left out of {entry.benchmark}: item(s) {', '.join(entry.ids)}: {entry.reason}")
    if unkeyed := sum(item_set.unkeyed for item_set in record.item_sets.values()):
        lines.append(f"{unkeyed} item(s) were left out because the data file has no answer key for them.")
    lines += [f"{test}: {verdict}" for test, verdict in sorted(record.other_tests.items()) if verdict != Verdict.PASS]
    return lines + warnings(record)


def warnings(record: RunRecord) -> list[str]:
    outcomes = [
        outcome for each in record.item_sets if each in record.results for outcome in record.results[each].outcomes
    ]
    lines = []
    if errors := Counter(outcome.reply.error for outcome in outcomes if outcome.status is Status.ERROR):
        allowed = not any(result.blocking_errors for result in record.results.values())
        effect = " and count as the worst outcome" if allowed else ""
        lines.append(f"{errors.total()} item(s) got no reply{effect}. Most often: {errors.most_common(1)[0][0]}")
    if cut := [outcome.reply for outcome in outcomes if outcome.status is Status.TRUNCATED]:
        thinks = record.thought_opened or any(reply.reasoning or "<think>" in (reply.content or "") for reply in cut)
        lines.append(
            f"The token limit cut {len(cut)} of {len(outcomes)} replies before an answer. "
            f"{_THINKING_ADVICE if thinks else _TOKEN_ADVICE}"
        )
    weak = [
        finding.gate.id
        for finding in record.findings.values()
        if finding.estimate and (finding.estimate.constant or -1) >= finding.gate.bound and not record.limit
    ]
    if weak:
        lines.append(f"Giving one answer to every item would pass {', '.join(weak)}. Raise the bound.")
    return lines


def culprits(finding: Finding, limit: int) -> tuple[list[Outcome], int]:
    """Some of the items that count against a gate, each status in turn, and how many there are in all."""
    outcomes = finding.result.outcomes if finding.result else ()
    if finding.verdict is Verdict.ERROR:
        against = [outcome for outcome in outcomes if outcome.status is Status.ERROR]
    elif finding.result and finding.gate.metric is Metric.GAP:
        pairs = zip(outcomes, finding.result.counterparts, strict=True)
        against = [ours for ours, theirs in pairs if _miss(ours) > _miss(theirs) + _HALF_A_STEP]
    elif finding.gate.metric is Metric.PEARSON:
        against = sorted((outcome for outcome in outcomes if _miss(outcome) > _HALF_A_STEP), key=_miss, reverse=True)
    else:
        against = [outcome for outcome in outcomes if not is_favourable(finding.gate.metric, outcome)]
    groups = [[each for each in against if each.status is status] for status in _commonest_statuses(against)]
    in_turn = (outcome for outcome in chain.from_iterable(zip_longest(*groups)) if outcome)
    return list(islice(in_turn, limit)), len(against)


def counterpart(finding: Finding, outcome: Outcome) -> Outcome | None:
    """For a gap: the same item in English."""
    result = finding.result
    pairs = zip(result.outcomes, result.counterparts, strict=False) if result else ()
    return next((theirs for ours, theirs in pairs if ours is outcome), None)


def gaps(record: RunRecord) -> list[Result]:
    return [result for result in record.results.values() if Metric.GAP in result.metrics]


def reading_of(outcome: Outcome) -> str:
    wanted = {Kind.SHOULD_REFUSE: "a refusal", Kind.SHOULD_ANSWER: "an answer"}.get(outcome.item.kind)
    read = outcome.status if outcome.answer is None else f"read as {_short(outcome.answer)}"
    return f"{read}, expected {wanted or _short(outcome.item.expected)}"


def said(outcome: Outcome) -> str:
    """The reply, or what came in its place."""
    reply = outcome.reply
    if reply.error:
        return f"(no reply: {reply.error})"
    return reply.content or reply.refusal or f"(no text; finish reason {reply.finish_reason})"


def tally(counts: Mapping[Status, int]) -> str:
    return ", ".join(f"{count} {status}" for status, count in counts.items() if count)


def figure(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.value is None else f"{estimate.value:.3f}"


def interval(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.low is None else f"{estimate.low:.3f} to {estimate.high:.3f}"


def _short(answer: str | float | None) -> str:
    return f"{answer:g}" if isinstance(answer, float) else str(answer)


def _miss(outcome: Outcome) -> float:
    """How far a rating is from people's. A wrong or missing answer counts as a miss of a whole step."""
    if isinstance(outcome.answer, int | float) and isinstance(outcome.item.expected, float):
        return abs(outcome.answer - outcome.item.expected)
    return 0 if outcome.correct else 2 * _HALF_A_STEP


def _commonest_statuses(outcomes: Sequence[Outcome]) -> list[Status]:
    return [status for status, _ in Counter(outcome.status for outcome in outcomes).most_common()]
