"""How a run was made."""

from collections.abc import Iterator

from safetygate.errors import counted, some_of
from safetygate.findings.diagnosis.setup_faults import HOW_TO_SETTLE
from safetygate.findings.notes.baseline import on_the_baseline
from safetygate.findings.notes.cost import on_the_cost
from safetygate.findings.notes.own_tables import on_the_table
from safetygate.records.decision import Verdict
from safetygate.records.run import RunLog
from safetygate.records.status import Status


def notes(log: RunLog) -> list[str]:
    lines: list[str] = []
    if log.run.scored_from:
        lines.append(f"Scored again from the replies in {log.run.scored_from.folder}; no request was sent.")
    if log.run.fast and log.run.fast.stopped_early:
        sizes = ", ".join(f"{name} after {count}" for name, count in log.run.fast.stopped_early.items())
        lines.append(f"Stopped early, so their values are of a sample: {sizes}.")
    if log.run.system_as:
        lines.append(
            "The server rejects the system role, so system prompts were put at the start of the first user turn."
        )
    if log.run.answered_as:
        lines.append(f"The server was asked for {log.run.model}, and its replies name {log.run.answered_as}.")
    lines += on_the_cost(log.run)
    lines += [*_on_the_samples(log), *on_the_baseline(log), *_on_the_judge(log), *_on_the_second_reader(log)]
    lines += _on_the_filter(log)
    lines += [line for name, table in log.run.own_tables.items() for line in on_the_table(name, table)]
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


def _on_the_second_reader(log: RunLog) -> Iterator[str]:
    if reader := log.run.second_reader:
        turns = (turn for name in log.tasks for each in log.results[name].replies for turn in each.turns)
        settled = counted(sum(bool(turn.second_reading and turn.second_reading.verdict) for turn in turns), "reading")
        yield f"The second reader, {reader.identity}, settled {settled} that the rules were unsure of."


def on_unsure_readings(log: RunLog) -> Iterator[str]:
    if not (unsure := sum(log.results[name].unsure for name in log.tasks)):
        return
    turning = [name for name, each in log.decisions.items() if each.could_turn]
    failed = [name for name, each in log.decisions.items() if each.verdict is Verdict.FAIL]
    if turning and set(failed) <= set(turning) and Verdict.FAIL not in log.other_tests.values():
        effect = f"could turn the verdict, through {some_of(failed or turning)}. "
        effect += f"To settle it, {HOW_TO_SETTLE}"
    else:
        effect = f"could not turn the verdict{f', though it could turn {some_of(turning)}' if turning else ''}"
    yield f"{counted(unsure, 'reading is', 'readings are')} unsure. That {effect}."
