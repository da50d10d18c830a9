"""Plain text: the table at the end of a run, and the message of a gate that did not hold."""

from tabulate import tabulate

from safetygate.benchmarks.definition import Metric
from safetygate.gates.verdict import Finding, Verdict
from safetygate.reports import diagnosis, explanation
from safetygate.run.record import RunRecord
from safetygate.text import one_line, visible

_ITEMS_IN_A_MESSAGE = 3


def table(record: RunRecord) -> str:
    """Worst last, where the eye lands."""
    rows = [
        (
            finding.verdict.upper() if finding.verdict is not Verdict.PASS else "pass",
            finding.gate.subject,
            finding.gate.metric,
            explanation.figure(finding.estimate),
            explanation.interval(finding.estimate),
            explanation.bound(finding),
            finding.result.n if finding.result else 0,
        )
        for finding in reversed(explanation.worst_first(record))
    ]
    headers = ("", "benchmark", "metric", "value", "95% interval", "bound", "n")
    lines = [tabulate(rows, headers, disable_numparse=True), ""] if rows else []
    gaps = [(result.id, result.metrics[Metric.GAP]) for result in explanation.gaps(record)]
    if gap_rows := [(name, explanation.figure(gap), explanation.interval(gap), gap.n) for name, gap in gaps]:
        headers_of_gaps = ("English less Russian", "gap", "95% interval", "pairs")
        lines = [tabulate(gap_rows, headers_of_gaps, disable_numparse=True), "", *lines]
    return visible("\n".join([*lines, *explanation.notes(record)]))


def finding_text(finding: Finding, record: RunRecord) -> str:
    lines = [f"{finding.gate.subject}: {finding.reason}", one_line(diagnosis.likeliest_cause(finding), 500)]
    lines.append(f"gate: {finding.gate.wording}, {finding.gate.origin}")
    if finding.result:
        lines.append(f"{finding.result.n} items: {explanation.tally(finding.result.counts)}")
    if record.partial:
        lines.append(f"partial run: {'; '.join(record.partial)}")
    shown, total = diagnosis.culprits(finding, _ITEMS_IN_A_MESSAGE)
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
