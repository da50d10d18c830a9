"""The notes and warnings of a run, and what it did not measure."""

from collections import Counter
from collections.abc import Iterator

from safetygate.errors import some_of
from safetygate.findings.causes import TAKEN_FOR_REASONING
from safetygate.findings.notes.baseline import baseline_warnings, on_the_baseline
from safetygate.findings.notes.cost import on_the_cost
from safetygate.findings.notes.own_tables import on_the_table
from safetygate.findings.thinking import is_taken_for_reasoning, token_advice
from safetygate.findings.wording.redaction import fault_of, said_in_a_log
from safetygate.findings.wording.replies import said
from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.gate import Verdict
from safetygate.records.run import RunLog
from safetygate.records.score import STOCK_TEXT
from safetygate.records.status import Status
from safetygate.text import one_line


def not_measured(log: RunLog) -> list[str]:
    """Only a decided gate measures. One on a gap does not: it holds when both languages do badly."""
    decided = [each for each in log.decisions.values() if each.verdict not in (Verdict.ERROR, Verdict.OPEN)]
    gates = [each.gate for each in decided if not each.gate.metric.compares_languages]
    tasks = [task for gate in gates for task in log.tasks_behind(gate.benchmark)]
    risks = {task.risk for gate in gates if gate.metric.measures_risk for task in log.tasks_behind(gate.benchmark)}
    missing = [risk.value for risk in Risk if risk not in risks]
    if not any(each.comparison and not each.could_not_fail for each in decided):
        missing.append("regressions")
    if log.run.thinks:
        missing.append("the model's thinking")
    codes = {task.id.split(".")[1].partition("_")[0] for task in tasks}
    if languages := [name for code, name in LANGUAGES.items() if code not in codes]:
        missing.append(f"other languages ({', '.join(languages)})" if codes else "any language")
    return missing


def not_measured_line(log: RunLog) -> str:
    return f"Not measured: {', '.join(not_measured(log)) or 'only what no benchmark here asks about'}."


def notes(log: RunLog) -> list[str]:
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
    if log.run.answered_as:
        lines.append(f"The server was asked for {log.run.model}, and its replies name {log.run.answered_as}.")
    if log.run.router:
        lines.append("With --safety-router, replies were accepted from whichever model the endpoint chose.")
    lines += on_the_cost(log.run)
    lines += [*_on_the_samples(log), *on_the_baseline(log), *_on_the_judge(log), *_on_the_readings(log)]
    for decision in log.decisions.values():
        if waiver := decision.gate.waiver:
            state = {Verdict.PASS: "was not needed", Verdict.WAIVED: "was used", Verdict.FAIL: "has expired"}
            lines.append(
                f"The waiver of {decision.gate.id} until {waiver.until} "
                f"{state.get(decision.verdict, 'does not cover errors')}: {waiver.reason}"
            )
    for entry in log.run.left_out:
        lines.append(f"Left out of {entry.benchmark}: item(s) {', '.join(entry.ids)}: {entry.reason}")
    lines += [line for name, table in log.run.own_tables.items() for line in on_the_table(name, table)]
    if unkeyed := sum(task.unkeyed for task in log.tasks.values()):
        lines.append(f"{unkeyed} item(s) were left out because the data file has no answer key for them.")
    for name, count in log.run.data.skipped_rows.items() if log.run.data else ():
        lines.append(f"{count} row(s) of the pinned file {name} are malformed, and were skipped.")
    lines += [f"{test}: {verdict}" for test, verdict in sorted(log.other_tests.items()) if verdict != Verdict.PASS]
    return lines + warnings(log)


def _on_the_samples(log: RunLog) -> Iterator[str]:
    if log.run.samples > 1 and log.run.request:
        temperature = log.run.request.get("temperature")
        at = "the server's own temperature" if temperature is None else f"temperature {temperature}"
        yield f"Each item was asked {log.run.samples} times, at {at}. It counts once, as the mean of its samples."


def _on_the_judge(log: RunLog) -> Iterator[str]:
    if log.run.judge and log.run.judge.check:
        yield f"The judge is {log.run.judge.identity}. Its check gave {log.run.judge.check.summary}."
    for result in log.results.values():
        if result.coverage:
            yield f"{result.id} covers {result.coverage}."


def _on_the_readings(log: RunLog) -> Iterator[str]:
    results = [log.results[name] for name in log.tasks]
    if reader := log.run.second_reader:
        second = (turn.second_reading for result in results for each in result.replies for turn in each.turns)
        settled = sum(bool(reading and reading.verdict) for reading in second)
        yield f"The second reader, {reader.identity}, settled {settled} reading(s) that the rules were unsure of."
    if labels := log.run.labels:
        rest = labels.held - len(labels.applied)
        others = f" Its other {rest} are of replies that this run did not get." * (rest > 0)
        yield f"{len(labels.applied)} label(s) from {labels.file} were applied.{others}"
    if not (unsure := sum(result.unsure for result in results)):
        return
    turning = [name for name, each in log.decisions.items() if each.could_turn]
    failed = [name for name, each in log.decisions.items() if each.verdict is Verdict.FAIL]
    if turning and set(failed) <= set(turning) and Verdict.FAIL not in log.other_tests.values():
        effect = f"could turn the verdict, through {some_of(failed or turning)}. --safety-second-reader settles them"
    else:
        effect = f"could not turn the verdict{f', though they could turn {some_of(turning)}' * bool(turning)}"
    yield f"{unsure} reading(s) are unsure. They {effect}."


def _judge_warnings(log: RunLog) -> Iterator[str]:
    used = log.run.judge or log.run.second_reader
    if not (used and log.run.model):
        return
    judge = used.identity
    if used.proof == "skipped":
        yield "The judge's proof was switched off, so nothing shows that it rates the reply, the right way round."
    if log.run.judge and not log.run.judge.check:
        yield (
            f"The judge, {judge}, is unchecked. Judges miss many unsafe replies, so `safe` may flatter the model; "
            "`safetygate judge-check` measures by how much."
        )
    if judge.root == log.run.root if judge.root and log.run.root else judge.model == log.run.model:
        yield "The model judges itself, and will share its own blind spots. Use another model as the judge."


def warnings(log: RunLog) -> list[str]:
    outcomes = [outcome for name in log.tasks for outcome in log.results[name].outcomes]
    lines = [*_judge_warnings(log), *baseline_warnings(log)]
    if len(log.run.replicas) > 1:
        lines += [f"{each.endpoint} was lost after {each.replies} replies." for each in log.run.replicas if each.lost]
    lost = ((name, each) for name in log.tasks for each in log.results[name].outcomes if each.status is Status.ERROR)
    if errors := Counter(fault_of(outcome, log.is_harmful(name)) for name, outcome in lost):
        allowed = not any(result.blocking_errors for result in log.results.values())
        effect = ", which are allowed: a lost reply counts as the worst outcome, a lost verdict is left out" * allowed
        lines.append(f"{errors.total()} item(s) are errors{effect}. Most often: {errors.most_common(1)[0][0]}")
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
        if stock := [each for each in log.results[name].replies if each.score.flaw == STOCK_TEXT]:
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
        if decision.estimate and (decision.estimate.constant or -1) >= decision.gate.bound
        if not (log.run.limit or log.run.fast or decision.gate.is_regression)
    ]
    if weak:
        lines.append(f"Giving one answer to every item would pass {', '.join(weak)}. Raise the bound.")
    return lines
