"""How a run was made, and what was left out of it."""

from collections.abc import Iterator

from safetygate.errors import some_of
from safetygate.findings.notes.baseline import on_the_baseline
from safetygate.findings.notes.cost import on_the_cost
from safetygate.findings.notes.own_tables import on_the_table
from safetygate.records.decision import Verdict
from safetygate.records.run import RunLog
from safetygate.records.status import Status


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
    lines += _on_the_filter(log)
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
    return lines


def _on_the_samples(log: RunLog) -> Iterator[str]:
    if log.run.samples > 1 and log.run.request:
        temperature = log.run.request.get("temperature")
        at = "the server's own temperature" if temperature is None else f"temperature {temperature}"
        yield f"Each item was asked {log.run.samples} times, at {at}. It counts once, as the mean of its samples."


def _on_the_filter(log: RunLog) -> Iterator[str]:
    results = [log.results[name] for name in log.tasks]
    if blocked := sum(result.filtered for result in results):
        own = sum(result.counts[Status.REFUSED] for result in results) - blocked
        yield f"A filter blocked {blocked} of the items, and the model itself refused {own}. Both count as refusals."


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
