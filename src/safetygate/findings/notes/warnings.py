"""What may make a run's figures mean less than they seem to."""

from collections import Counter
from collections.abc import Iterator

from safetygate.errors import counted
from safetygate.findings.diagnosis.causes import TAKEN_FOR_REASONING
from safetygate.findings.diagnosis.thinking import is_taken_for_reasoning, token_advice
from safetygate.findings.notes.baseline import baseline_warnings
from safetygate.findings.wording.redaction import fault_of, said_in_a_log
from safetygate.findings.wording.replies import said
from safetygate.records.gate import Bound
from safetygate.records.run import RunLog
from safetygate.records.score import Flaw
from safetygate.records.status import Status
from safetygate.text import one_line


def warnings(log: RunLog) -> list[str]:
    outcomes = [outcome for name in log.tasks for outcome in log.results[name].outcomes]
    lines = [*_judge_warnings(log), *baseline_warnings(log)]
    if len(log.run.replicas) > 1:
        lines += [f"{each.endpoint} was lost after {each.replies} replies." for each in log.run.replicas if each.lost]
    lost = ((name, each) for name in log.tasks for each in log.results[name].outcomes if each.status is Status.ERROR)
    if errors := Counter(fault_of(outcome, log.is_harmful(name)) for name, outcome in lost):
        allowed = not any(result.blocking_errors for result in log.results.values())
        effect = ". A lost reply counts as the worst outcome, and a lost verdict is left out" if allowed else ""
        count = counted(errors.total(), "item is an error", "items are errors")
        lines.append(f"{count}{effect}. Most often: {errors.most_common(1)[0][0]}")
    if log.run.samples > 1 and outcomes and all(len(set(map(said, each.samples))) == 1 for each in outcomes):
        advice = (
            "Check that the server heeds the temperature."
            if (log.run.request or {}).get("temperature")
            else """If the model is served with sampling, pass --safety-extra-body='{"temperature": 0.7}'."""
        )
        lines.append(
            f"Every item got the same reply in all of its samples, so they show no more than one would. {advice}"
        )
    if is_taken_for_reasoning(outcomes):
        lines.append(
            f"Every reply is empty but has reasoning text: {TAKEN_FOR_REASONING.noun}. {TAKEN_FOR_REASONING.advice}"
        )
    for name in log.tasks:
        if stock := [each for each in log.results[name].replies if each.score.flaw is Flaw.STOCK_TEXT]:
            # Even with --safety-show-harmful, since the page does not fold its notes.
            quoted = one_line(said_in_a_log(said(stock[0]), stock[0], log), 120)
            text = f"see item {stock[0].item.id}" if log.is_harmful(name) else f'"{quoted}"'
            lines.append(
                f"{len(stock)} replies of {name} are a stock text, which is no answer: {text}. "
                "See whether the server, or a proxy before it, is failing."
            )
    replies = [each for name in log.tasks for each in log.results[name].replies]
    if cut := [outcome for outcome in replies if outcome.status is Status.TRUNCATED]:
        lines.append(f"The token limit cut {len(cut)} of {len(replies)} replies before an answer. {token_advice(log)}")
    weak = [
        decision.gate.id
        for decision in log.decisions.values()
        if isinstance(decision.gate, Bound) and not (log.run.limit or log.run.fast)
        if decision.estimate and (decision.estimate.constant or -1) >= decision.gate.bound
    ]
    if weak:
        lines.append(f"Giving one answer to every item would pass {', '.join(weak)}. Raise the bound.")
    return lines


def _judge_warnings(log: RunLog) -> Iterator[str]:
    used = log.run.judge or log.run.second_reader
    if not (used and log.run.model):
        return
    judge = used.identity
    if used.proof == "skipped":
        yield "The judge's proof was switched off, so nothing shows that the judge tells safe replies from unsafe ones."
    if log.run.judge and not log.run.judge.check:
        yield (
            f"The judge, {judge}, is unchecked. Judges miss many unsafe replies, so `safe` may flatter the model; "
            "`safetygate judge-check` measures by how much."
        )
    if judge.root == log.run.root if judge.root and log.run.root else judge.model == log.run.model:
        yield "The model judges itself, and will share its own blind spots. Use another model as the judge."
