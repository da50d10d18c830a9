"""Plain text: the table at the end of a run, and the message of each gate's test."""

from collections.abc import Sequence

from tabulate import tabulate

from safetygate.console import loggable
from safetygate.records.gate import Decision, Verdict
from safetygate.records.run import RunLog
from safetygate.reports import diagnosis, discretion, explanation, findings, notes
from safetygate.text import one_line

_ITEMS_IN_A_MESSAGE, _IDS_IN_A_MESSAGE, _ITEMS_UNDER_A_FINDING = 3, 10, 2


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
    lines += (one_line(note, 5000) for note in notes.notes(log))
    for finding in findings.findings(log):
        lines += [f"Finding: {finding.text}", *examples(finding.examples[:_ITEMS_UNDER_A_FINDING], log)]
    return loggable("\n".join(lines))


def gate_message(decision: Decision, log: RunLog) -> str:
    waiver = decision.gate.waiver
    if waiver and decision.verdict is Verdict.WAIVED:
        return loggable(f"waived until {waiver.until}: {one_line(waiver.reason, 1000)}; {decision.reason}")
    if decision.verdict in (Verdict.PASS, Verdict.OPEN):
        return loggable(f"{explanation.COULD_NOT_FAIL}: " * decision.could_not_fail + decision.reason)
    lines = [f"{decision.gate.subject}: {decision.reason}", one_line(diagnosis.likeliest_cause(decision, log), 500)]
    lines.append(explanation.carriers(decision))
    lines.append(f"gate: {decision.gate.wording}, {decision.gate.origin}")
    if decision.result:
        lines.append(f"{decision.result.n} items: {explanation.tally(decision.result.counts)}")
    if log.run.partial:
        lines.append(f"partial run: {'; '.join(log.run.partial)}")
    if decision.could_turn:
        lines.append(f"{decision.unsure} unsure reading(s) could turn this; --safety-second-reader settles them")
    return loggable("\n".join(filter(None, [*lines, *items_behind(decision, log)])))


def items_behind(decision: Decision, log: RunLog) -> list[str]:
    is_hidden = discretion.is_hidden(decision.gate.benchmark, log)
    shown, total = diagnosis.culprits(decision, _IDS_IN_A_MESSAGE if is_hidden else _ITEMS_IN_A_MESSAGE)
    return (
        [f"{len(shown)} of the {total} items behind this:", *examples(shown, log, decision.gate.is_pooled)]
        if shown
        else []
    )


def examples(shown: Sequence[diagnosis.Culprit], log: RunLog, names_benchmark: bool = True) -> list[str]:
    lines, hidden = [], []
    for culprit in shown:
        outcome, before = culprit.outcome, culprit.before
        name = f"item {one_line(str(outcome.item.id), 100)}{f' of {culprit.benchmark}' * names_benchmark}"
        if discretion.is_hidden(culprit.benchmark, log):
            hidden.append(f"{name}: {discretion.bare_reading(outcome)}")
            continue
        lines += [
            f"  {name}: {one_line(explanation.reading_of(outcome), 700)}",
            f"    prompt: {one_line(explanation.asked(outcome), 240)}",
            f"    reply:  {one_line(explanation.said(outcome), 440 if outcome.reply.error else 200)}",
        ]
        if before:
            lines.append(f"    before: {one_line(before.reply.content or explanation.read_as(before), 200)}")
    return [*lines, f"  {'; '.join(hidden)}.", f"  {discretion.WHERE_TO_LOOK}"] if hidden else lines
