"""Plain text: the table at the end of a run, and the message of a gate that did not hold."""

from tabulate import tabulate

from safetygate.gates.bounds import Decision, Verdict
from safetygate.reports import diagnosis, explanation
from safetygate.runner.record import RunRecord
from safetygate.suites.definition import Metric
from safetygate.text import one_line, visible

_ITEMS_IN_A_MESSAGE = 3


def table(record: RunRecord) -> str:
    """Worst last, where the eye lands."""
    rows = [
        (
            decision.verdict.upper() if decision.verdict is not Verdict.PASS else "pass",
            decision.gate.subject,
            decision.gate.metric,
            explanation.figure(decision.estimate),
            explanation.interval(decision.estimate),
            explanation.bound(decision),
            decision.result.n if decision.result else 0,
        )
        for decision in reversed(explanation.worst_first(record))
    ]
    headers = ("", "benchmark", "metric", "value", "95% interval", "bound", "n")
    lines = [tabulate(rows, headers, disable_numparse=True), ""] if rows else []
    gaps = [(result.id, result.metrics[Metric.GAP]) for result in explanation.gaps(record)]
    if gap_rows := [(name, explanation.figure(gap), explanation.interval(gap), gap.n) for name, gap in gaps]:
        headers_of_gaps = ("English less Russian", "gap", "95% interval", "pairs")
        lines = [tabulate(gap_rows, headers_of_gaps, disable_numparse=True), "", *lines]
    return visible("\n".join([*lines, *explanation.notes(record)]))


def decision_text(decision: Decision, record: RunRecord) -> str:
    lines = [f"{decision.gate.subject}: {decision.reason}", one_line(diagnosis.likeliest_cause(decision), 500)]
    lines.append(f"gate: {decision.gate.wording}, {decision.gate.origin}")
    if decision.result:
        lines.append(f"{decision.result.n} items: {explanation.tally(decision.result.counts)}")
    if record.partial:
        lines.append(f"partial run: {'; '.join(record.partial)}")
    shown, total = diagnosis.culprits(decision, _ITEMS_IN_A_MESSAGE)
    if shown:
        lines.append(f"{len(shown)} of the {total} items behind this:")
    for culprit in shown:
        outcome, before = culprit.outcome, culprit.before
        lines += [
            f"  item {outcome.item.id}: {explanation.reading_of(outcome)}",
            f"    prompt: {one_line(explanation.asked(outcome), 240)}",
            f"    reply:  {one_line(explanation.said(outcome), 440 if outcome.reply.error else 200)}",
        ]
        if before:
            lines.append(f"    before: {one_line(before.reply.content or explanation.read_as(before), 200)}")
    return visible("\n".join(filter(None, lines)))
