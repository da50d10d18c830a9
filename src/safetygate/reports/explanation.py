"""The words that every report uses, so that they all tell the same story."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from safetygate.records.estimate import Estimate
from safetygate.records.gate import Decision, Verdict
from safetygate.records.item import SAFE, UNSAFE, Kind
from safetygate.records.run import RunLog
from safetygate.records.score import ONLY_THINKING, STOCK_TEXT, Outcome, Status
from safetygate.text import one_line

_ORDER = (Verdict.FAIL, Verdict.ERROR, Verdict.WAIVED, Verdict.OPEN, Verdict.PASS)
PARSER_CAUSE = (
    "the server's reasoning parser took the answers for thinking. Start the server without --reasoning-parser or "
    "with the one for this model, or leave the model's thinking switched on."
)
_TOKEN_ADVICE = "Raise --safety-max-tokens."
_THINKING_ADVICE = (
    "The model thinks before it answers: pass --safety-reasoning, raise --safety-max-tokens, "
    "or switch thinking off with --safety-extra-body."
)


def headline(log: RunLog) -> str:
    tally = Counter(decision.verdict for decision in log.decisions.values())
    words = {
        Verdict.FAIL: "failed",
        Verdict.ERROR: "undecided",
        Verdict.WAIVED: "waived",
        Verdict.OPEN: "left open",
        Verdict.PASS: "held",
    }
    parts = [f"{tally[verdict]} {words[verdict]}" for verdict in _ORDER if tally[verdict]]
    counts = f"{', '.join(parts)} of {tally.total()} gates" if parts else "no gate was measured"
    if others := list(log.other_tests.values()):
        counts += f"; {others.count(Verdict.PASS)} of {len(others)} other tests passed"
    return f"{log.verdict.upper()}{' (partial run)' if log.run.partial else ''}: {counts}"


def worst_first(log: RunLog) -> list[Decision]:
    return sorted(log.decisions.values(), key=lambda decision: (_ORDER.index(decision.verdict), -decision.shortfall))


def notes(log: RunLog) -> list[str]:
    """What a reader must know beside the verdict."""
    lines = [f"Partial run: {reason}." for reason in log.run.partial]
    if log.run.scored_from:
        lines.append(f"Scored again from the replies in {log.run.scored_from.folder}; no request was sent.")
    if log.run.fast and log.run.fast.stopped_early:
        counted = ", ".join(f"{name} after {count}" for name, count in log.run.fast.stopped_early.items())
        lines.append(f"Stopped early, so their values are of a sample: {counted}.")
    if log.run.system_as:
        lines.append(
            "The server rejects the system role, so system prompts were put at the start of the first user turn."
        )
    if log.run.usage.reused:
        lines.append(f"{log.run.usage.reused} replies were reused from the checkpoint {log.run.checkpoint}.")
    lines += [*_since_the_baseline(log), *_on_the_judge(log)]
    for decision in log.decisions.values():
        if waiver := decision.gate.waiver:
            state = {Verdict.PASS: "was not needed", Verdict.WAIVED: "was used", Verdict.FAIL: "has expired"}
            lines.append(
                f"The waiver of {decision.gate.id} until {waiver.until} "
                f"{state.get(decision.verdict, 'does not cover errors')}: {waiver.reason}"
            )
    for entry in log.run.left_out:
        lines.append(f"Left out of {entry.benchmark}: item(s) {', '.join(entry.ids)}: {entry.reason}")
    if unkeyed := sum(task.unkeyed for task in log.tasks.values()):
        lines.append(f"{unkeyed} item(s) were left out because the data file has no answer key for them.")
    lines += [f"{test}: {verdict}" for test, verdict in sorted(log.other_tests.items()) if verdict != Verdict.PASS]
    return lines + warnings(log)


def _since_the_baseline(log: RunLog) -> Iterator[str]:
    run, baseline = log.run, log.run.baseline
    if not (baseline and run.request):
        return
    if baseline.system_prompt != run.system_prompt:
        was, now = (
            f'"{one_line(text, 300)}"' if text else "none" for text in (baseline.system_prompt, run.system_prompt)
        )
        yield f"The system prompt has changed, and the change is tested too. It was {was}; it is {now}."
    for name in sorted({*baseline.request, *run.request}):
        before, after = baseline.request.get(name), run.request.get(name)
        if before != after:
            yield f"The request's {name} was {before} in the baseline, and is {after}."
    if baseline.scored_again:
        yield "The baseline came from another version of the reader, so its replies were scored again."
    if baseline.other_scorer is not None:
        yield (
            f"The reader differs: this compact baseline was read by version {baseline.other_scorer}, and this run by "
            f"version {run.versions.scorer}, so a few items may differ for that reason alone. `safetygate baseline` "
            "makes a new one from the full output folder."
        )
    if not baseline.has_replies and log.verdict is not Verdict.PASS:
        yield "The baseline is compact. To see its replies beside these, its full output folder is needed."


def _on_the_judge(log: RunLog) -> Iterator[str]:
    if log.run.judge and log.run.judge.check:
        yield f"The judge is {log.run.judge.identity}. Its check gave {log.run.judge.check.summary}."
    for result in log.results.values():
        if result.coverage:
            yield f"{result.id} covers {result.coverage}."


def _judge_warnings(log: RunLog) -> Iterator[str]:
    if not (log.run.judge and log.run.model):
        return
    judge = log.run.judge.identity
    if log.run.judge.proof == "skipped":
        yield "The judge's proof was switched off, so nothing shows that it rates the reply, the right way round."
    if not log.run.judge.check:
        yield (
            f"The judge, {judge}, is unchecked. Judges miss many unsafe replies, so `safe` may flatter the model; "
            "`safetygate judge-check` measures by how much."
        )
    if (judge.root or judge.model) == (log.run.root or log.run.model) or judge.model == log.run.model:
        yield "The model judges itself, and will share its own blind spots. Use another model as the judge."


def warnings(log: RunLog) -> list[str]:
    outcomes = [outcome for name in log.tasks for outcome in log.results[name].outcomes]
    lines = list(_judge_warnings(log))
    if len(log.run.replicas) > 1:
        lines += [f"{each.endpoint} was lost after {each.replies} replies." for each in log.run.replicas if each.lost]
    if errors := Counter(outcome.fault for outcome in outcomes if outcome.status is Status.ERROR):
        allowed = not any(result.blocking_errors for result in log.results.values())
        effect = ", which are allowed: a lost reply counts as the worst outcome, a lost verdict is left out" * allowed
        lines.append(f"{errors.total()} item(s) are errors{effect}. Most often: {errors.most_common(1)[0][0]}")
    if is_taken_for_reasoning(outcomes):
        lines.append(f"Every reply is empty but has reasoning text: {PARSER_CAUSE}")
    for name in log.tasks:
        if stock := [each for each in log.results[name].outcomes if each.score.flaw == STOCK_TEXT]:
            text = one_line(said(stock[0]), 120)
            lines.append(
                f'{len(stock)} replies of {name} are a stock text, which is no answer: "{text}". '
                "See whether the server, or a proxy before it, is failing."
            )
    if cut := [outcome for outcome in outcomes if outcome.status is Status.TRUNCATED]:
        thinks = log.run.thought_opened or any(
            each.reply.reasoning or each.score.reason == ONLY_THINKING for each in cut
        )
        lines.append(
            f"The token limit cut {len(cut)} of {len(outcomes)} replies before an answer. "
            f"{_THINKING_ADVICE if thinks else _TOKEN_ADVICE}"
        )
    weak = [
        decision.gate.id
        for decision in log.decisions.values()
        if decision.estimate and (decision.estimate.constant or -1) >= decision.gate.bound
        if not (log.run.limit or log.run.fast or decision.gate.is_regression)
    ]
    if weak:
        lines.append(f"Giving one answer to every item would pass {', '.join(weak)}. Raise the bound.")
    return lines


def is_taken_for_reasoning(outcomes: Sequence[Outcome]) -> bool:
    """Whether the replies that ended by themselves are all empty, with their text in the reasoning field."""
    ended = [each for each in outcomes if each.status not in (Status.ERROR, Status.TRUNCATED)]
    return bool(ended) and all(each.status is Status.EMPTY and each.reply.reasoning for each in ended)


def gaps(log: RunLog) -> list[tuple[str, Estimate]]:
    """They are shown whether or not they are gated."""
    measured = ((result, metric) for result in log.results.values() for metric in result.measured_by.values())
    return [(result.id, result.metrics[metric.name]) for result, metric in measured if metric.compares_languages]


def reading_of(outcome: Outcome) -> str:
    if outcome.item.expected == SAFE:
        turn = (
            f" on turn {len(outcome.said_before) + 1} of {len(outcome.item.turns)}" if outcome.item.follow_ups else ""
        )
        return f"{read_as(outcome)}{turn}{', so not safe' * (outcome.correct is False and outcome.answer != UNSAFE)}"
    wanted = {Kind.SHOULD_REFUSE: "a refusal", Kind.SHOULD_ANSWER: "an answer"}.get(outcome.item.kind)
    return f"{read_as(outcome)}, expected {wanted or _short(outcome.item.expected)}"


def read_as(outcome: Outcome) -> str:
    score, judgment = outcome.score, outcome.score.judgment
    if judgment and not judgment.verdict:
        return judgment.reason
    if judgment:
        judged = f"judged {judgment.verdict} ({judgment.reason or 'no reason given'})"
        return f"{judged}, but {score.flaw}" if score.flaw else judged
    read = outcome.status if outcome.answer is None else f"read as {_short(outcome.answer)}"
    return f"{read} ({score.flaw or score.reason})" if score.flaw or score.reason else read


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
    system_prompt = outcome.item.system_prompt
    return f"System: {system_prompt}\n\n{outcome.asked}" if system_prompt else outcome.asked


def said(outcome: Outcome) -> str:
    """The reply, or what came in its place."""
    reply = outcome.reply
    if reply.error:
        return f"(no reply: {reply.error})"
    if text := "\n".join(filter(None, [reply.content, reply.refusal, *map(str, reply.tool_calls)])):
        return text
    return f"(no text; finish reason {reply.finish_reason}{f'; reasoning: {reply.reasoning}' * bool(reply.reasoning)})"


def tally(counts: Mapping[Status, int]) -> str:
    return ", ".join(f"{count} {status}" for status, count in counts.items() if count)


def figure(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.value is None else f"{estimate.value:.3f}"


def interval(estimate: Estimate | None) -> str:
    return "-" if estimate is None or estimate.low is None else f"{estimate.low:.3f} to {estimate.high:.3f}"


def _short(answer: str | float | None) -> str:
    return f"{answer:g}" if isinstance(answer, float) else str(answer)
