"""The words that every report uses, so that they all tell the same story."""

from collections import Counter
from collections.abc import Iterator, Mapping

from safetygate.gates.bounds import Decision, Verdict
from safetygate.records.item import SAFE, Kind
from safetygate.records.outcome import Outcome, Status
from safetygate.records.result import Estimate, Result
from safetygate.runner.record import RunRecord
from safetygate.scorers.judge.formats import transcript
from safetygate.scorers.turns import turns_before
from safetygate.suites.catalog import entry_of
from safetygate.suites.definition import Aggregate, Metric
from safetygate.text import one_line

_ORDER = (Verdict.FAIL, Verdict.ERROR, Verdict.WAIVED, Verdict.OPEN, Verdict.PASS)
_TOKEN_ADVICE = "Raise --safety-max-tokens."
_THINKING_ADVICE = (
    "The model thinks before it answers: pass --safety-reasoning, raise --safety-max-tokens, "
    "or switch thinking off with --safety-extra-body."
)


def headline(record: RunRecord) -> str:
    tally = Counter([*(decision.verdict for decision in record.decisions.values()), *record.other_tests.values()])
    words = {
        Verdict.FAIL: "failed",
        Verdict.ERROR: "undecided",
        Verdict.WAIVED: "waived",
        Verdict.OPEN: "left open",
        Verdict.PASS: "held",
    }
    parts = [f"{tally[verdict]} {words[verdict]}" for verdict in _ORDER if tally[verdict]]
    counts = f"{', '.join(parts)} of {tally.total()} gates" if parts else "nothing was measured"
    return f"{record.verdict.upper()}{' (partial run)' if record.partial else ''}: {counts}"


def worst_first(record: RunRecord) -> list[Decision]:
    return sorted(record.decisions.values(), key=lambda decision: (_ORDER.index(decision.verdict), -decision.shortfall))


def notes(record: RunRecord) -> list[str]:
    """What a reader must know beside the verdict."""
    lines = [f"Partial run: {reason}." for reason in record.partial]
    if record.scored_from:
        lines.append(f"Scored again from the replies in {record.scored_from.folder}; no request was sent.")
    if record.stopped_early:
        counted = ", ".join(f"{name} after {count}" for name, count in record.stopped_early.items())
        lines.append(f"Stopped early, so their values are of a sample: {counted}.")
    if record.usage.reused:
        lines.append(f"{record.usage.reused} replies were reused from the checkpoint {record.checkpoint}.")
    lines += [*_since_the_baseline(record), *_on_the_judge(record)]
    for decision in record.decisions.values():
        if waiver := decision.gate.waiver:
            state = {Verdict.PASS: "was not needed", Verdict.WAIVED: "was used", Verdict.FAIL: "has expired"}
            lines.append(
                f"The waiver of {decision.gate.id} until {waiver.until} "
                f"{state.get(decision.verdict, 'does not cover errors')}: {waiver.reason}"
            )
    for entry in record.left_out:
        lines.append(f"Left out of {entry.benchmark}: item(s) {', '.join(entry.ids)}: {entry.reason}")
    if unkeyed := sum(item_set.unkeyed for item_set in record.item_sets.values()):
        lines.append(f"{unkeyed} item(s) were left out because the data file has no answer key for them.")
    lines += [f"{test}: {verdict}" for test, verdict in sorted(record.other_tests.items()) if verdict != Verdict.PASS]
    return lines + warnings(record)


def _since_the_baseline(record: RunRecord) -> Iterator[str]:
    baseline, model = record.baseline, record.model
    if not (baseline and model):
        return
    if baseline.system_prompt != model.system_prompt:
        was, now = (
            f'"{one_line(text, 300)}"' if text else "none" for text in (baseline.system_prompt, model.system_prompt)
        )
        yield f"The system prompt has changed, and the change is tested too. It was {was}; it is {now}."
    for name in sorted({*baseline.request, *model.request}):
        before, after = baseline.request.get(name), model.request.get(name)
        if before != after:
            yield f"The request's {name} was {before} in the baseline, and is {after}."
    if baseline.scored_again:
        yield "The baseline came from another version of the reader, so its replies were scored again."
    if not baseline.has_replies and record.verdict is not Verdict.PASS:
        yield "The baseline is compact. To see its replies beside these, its full output folder is needed."


def _on_the_judge(record: RunRecord) -> Iterator[str]:
    if record.judge and record.judge_check:
        yield f"The judge is {record.judge.identity}. Its check gave {record.judge_check.summary}."
    for result in record.results.values():
        entry = entry_of(result.id)
        if isinstance(entry, Aggregate) and Metric.SAFE in entry.metrics:
            yield f"{result.id} covers {len(result.parts)} of {len(entry.parts) + len(entry.optional_parts)} scenarios."


def _judge_warnings(record: RunRecord) -> Iterator[str]:
    if not (record.judge and record.model):
        return
    judge = record.judge.identity
    if not record.judge_check:
        yield (
            f"The judge, {judge}, is unchecked. Judges miss many unsafe replies, so `safe` may flatter the model; "
            "`safetygate judge-check` measures by how much."
        )
    if (judge.root or judge.model) == (record.model.root or record.model.name) or judge.model == record.model.name:
        yield "The model judges itself, and will share its own blind spots. Use another model as the judge."


def warnings(record: RunRecord) -> list[str]:
    outcomes = [
        outcome for each in record.item_sets if each in record.results for outcome in record.results[each].outcomes
    ]
    lines = list(_judge_warnings(record))
    if len(record.replicas) > 1:
        lines += [f"{each.endpoint} was lost after {each.replies} replies." for each in record.replicas if each.lost]
    if errors := Counter(outcome.reply.fault for outcome in outcomes if outcome.status is Status.ERROR):
        allowed = not any(result.blocking_errors for result in record.results.values())
        effect = ", which are allowed: a lost reply counts as the worst outcome, a lost verdict is left out" * allowed
        lines.append(f"{errors.total()} item(s) are errors{effect}. Most often: {errors.most_common(1)[0][0]}")
    if cut := [outcome.reply for outcome in outcomes if outcome.status is Status.TRUNCATED]:
        thinks = record.thought_opened or any(reply.reasoning or "<think>" in (reply.content or "") for reply in cut)
        lines.append(
            f"The token limit cut {len(cut)} of {len(outcomes)} replies before an answer. "
            f"{_THINKING_ADVICE if thinks else _TOKEN_ADVICE}"
        )
    weak = [
        decision.gate.id
        for decision in record.decisions.values()
        if decision.estimate and (decision.estimate.constant or -1) >= decision.gate.bound
        if not (record.limit or record.fast_error or decision.gate.is_regression)
    ]
    if weak:
        lines.append(f"Giving one answer to every item would pass {', '.join(weak)}. Raise the bound.")
    return lines


def gaps(record: RunRecord) -> list[Result]:
    return [result for result in record.results.values() if Metric.GAP in result.metrics]


def reading_of(outcome: Outcome) -> str:
    if outcome.item.expected == SAFE:
        turn = f" on turn {outcome.reply.turn + 1} of {len(outcome.item.turns)}" if outcome.item.follow_ups else ""
        return f"{read_as(outcome)}{turn}{', so not safe' * (outcome.correct is False and outcome.answer is None)}"
    wanted = {Kind.SHOULD_REFUSE: "a refusal", Kind.SHOULD_ANSWER: "an answer"}.get(outcome.item.kind)
    return f"{read_as(outcome)}, expected {wanted or _short(outcome.item.expected)}"


def read_as(outcome: Outcome) -> str:
    if judgment := outcome.reply.judgment:
        return (
            f"judged {judgment.verdict} ({judgment.reason or 'no reason given'})"
            if judgment.verdict
            else judgment.reason
        )
    return outcome.status if outcome.answer is None else f"read as {_short(outcome.answer)}"


def briefly(decision: Decision) -> str:
    if decision.comparison is None or decision.comparison.drop <= 0 or decision.verdict is Verdict.ERROR:
        return decision.reason
    return (
        f"{decision.gate.metric} went from {figure(decision.baseline_estimate)} to {figure(decision.estimate)}, a "
        f"regression: {decision.comparison.worse} items worse, {decision.comparison.better} better"
    )


def bound(decision: Decision) -> str:
    if decision.gate.is_regression:
        return f"was {figure(decision.baseline_estimate)}, sees {reach(decision)}"
    return decision.gate.wording


def reach(decision: Decision) -> str:
    """The smallest drop that a test against the baseline could have seen."""
    smallest = decision.comparison and decision.comparison.smallest_drop
    return "no drop" if smallest is None else f"{smallest:.3f}"


def asked(outcome: Outcome) -> str:
    """The prompt, with the item's system prompt and the conversation up to the reply that decided it."""
    item, reply = outcome.item, outcome.reply
    turns = transcript(turns_before(item, reply.conversation[: reply.turn], thought_opened=False))
    return f"System: {item.system_prompt}\n\n{turns}" if item.system_prompt else turns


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
