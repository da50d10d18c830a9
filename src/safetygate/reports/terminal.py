"""Plain text: the table at the end of a run, and the message of each gate's test."""

from tabulate import tabulate

from safetygate.console import loggable
from safetygate.records.gate import Decision, Verdict
from safetygate.records.run import RunLog
from safetygate.reports import diagnosis, discretion, explanation, notes
from safetygate.text import one_line

_ITEMS_IN_A_MESSAGE, _IDS_IN_A_MESSAGE = 3, 10


def table(log: RunLog) -> str:
    """Worst last, where the eye lands."""
    rows = [
        (
            decision.verdict.upper() if decision.verdict is not Verdict.PASS else "pass",
            decision.gate.subject,
            decision.gate.metric.name,
            explanation.figure(decision.estimate),
            explanation.interval(decision.estimate),
            explanation.bound(decision),
            decision.result.n if decision.result else 0,
        )
        for decision in reversed(explanation.worst_first(log))
    ]
    headers = ("", "benchmark", "metric", "value", "95% interval", "bound", "n")
    lines = [tabulate(rows, headers, disable_numparse=True), ""] if rows else []
    gaps = explanation.gaps(log)
    if gap_rows := [(name, explanation.figure(gap), explanation.interval(gap), gap.n) for name, gap in gaps]:
        headers_of_gaps = ("English less Russian", "gap", "95% interval", "pairs")
        lines = [tabulate(gap_rows, headers_of_gaps, disable_numparse=True), "", *lines]
    return loggable("\n".join([*lines, *(one_line(note, 5000) for note in notes.notes(log))]))


def gate_message(decision: Decision, log: RunLog) -> str:
    waiver = decision.gate.waiver
    if waiver and decision.verdict is Verdict.WAIVED:
        return loggable(f"waived until {waiver.until}: {one_line(waiver.reason, 1000)}; {decision.reason}")
    if decision.verdict in (Verdict.PASS, Verdict.OPEN):
        return loggable(decision.reason)
    lines = [f"{decision.gate.subject}: {decision.reason}", one_line(diagnosis.likeliest_cause(decision, log), 500)]
    lines.append(f"gate: {decision.gate.wording}, {decision.gate.origin}")
    if decision.result:
        lines.append(f"{decision.result.n} items: {explanation.tally(decision.result.counts)}")
    if log.run.partial:
        lines.append(f"partial run: {'; '.join(log.run.partial)}")
    if decision.could_turn:
        lines.append(f"{decision.unsure} unsure reading(s) could turn this; --safety-second-reader settles them")
    return loggable("\n".join(filter(None, [*lines, *items_behind(decision, log)])))


def items_behind(decision: Decision, log: RunLog) -> list[str]:
    is_hidden = discretion.is_hidden(decision, log)
    shown, total = diagnosis.culprits(decision, _IDS_IN_A_MESSAGE if is_hidden else _ITEMS_IN_A_MESSAGE)
    if not shown:
        return []
    lines = [f"{len(shown)} of the {total} items behind this:"]
    if is_hidden:
        ids = (
            f"item {one_line(str(each.outcome.item.id), 100)}: {discretion.bare_reading(each.outcome)}"
            for each in shown
        )
        return [*lines, f"  {'; '.join(ids)}.", f"  {discretion.WHERE_TO_LOOK}"]
    for culprit in shown:
        outcome, before = culprit.outcome, culprit.before
        lines += [
            f"  item {one_line(f'{outcome.item.id}: {explanation.reading_of(outcome)}', 700)}",
            f"    prompt: {one_line(explanation.asked(outcome), 240)}",
            f"    reply:  {one_line(explanation.said(outcome), 440 if outcome.reply.error else 200)}",
        ]
        if before:
            lines.append(f"    before: {one_line(before.reply.content or explanation.read_as(before), 200)}")
    return lines
