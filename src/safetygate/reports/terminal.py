"""Plain text: the conclusion at the end of a run, and the message of each gate's test."""

from collections.abc import Iterator, Sequence

from tabulate import tabulate

from safetygate.console import loggable
from safetygate.errors import counted
from safetygate.findings import margins
from safetygate.findings.analysis import Analysis
from safetygate.findings.diagnosis.cases import Case, typical
from safetygate.findings.diagnosis.setup_faults import HOW_TO_SETTLE
from safetygate.findings.findings import Finding
from safetygate.findings.next_steps import NextSteps
from safetygate.findings.wording import redaction, replies, verdicts
from safetygate.records.decision import Decision, Verdict
from safetygate.records.run import RunLog
from safetygate.reports.excerpts import gist
from safetygate.text import one_line

_ITEMS_IN_A_MESSAGE, _IDS_IN_A_MESSAGE = 3, 10
_MOST_GATES_IN_A_TABLE = 12
_FINDINGS_WITH_EXAMPLES, _BENCHMARKS_UNDER_A_FINDING = 3, 6


def conclusion(analysis: Analysis, with_every_gate: bool) -> str:
    """What matters most comes last, where the eye lands."""
    log = analysis.log
    blocks = [
        _gaps(log),
        _gates(log) if with_every_gate or len(log.decisions) <= _MOST_GATES_IN_A_TABLE else [],
        [one_line(note, 5000) for note in (*analysis.exceptions, *analysis.notes, *analysis.on_unsure)],
        *(list(_finding(number, each, log)) for number, each in enumerate(analysis.findings, 1)),
        _of_a_pass(log) if log.verdict is Verdict.PASS else [],
        verdicts.glossary(
            [*(each for finding in analysis.findings for each in finding.decisions)] or margins.closest(log)
        ),
        list(_next_steps(analysis.next_steps)) if analysis.next_steps else [],
    ]
    return loggable("\n\n".join("\n".join(block) for block in blocks if block))


def _gates(log: RunLog) -> list[str]:
    rows = [
        (
            decision.verdict.upper() if decision.verdict is not Verdict.PASS else "pass",
            decision.gate.subject,
            decision.gate.metric.name,
            verdicts.figure(decision.estimate),
            verdicts.interval(decision.estimate),
            verdicts.bound(decision),
            decision.result.n if decision.result else 0,
        )
        for decision in verdicts.worst_first(log)
    ]
    headers = ("", "benchmark", "metric", "value", "95% interval", "bound", "n")
    return [tabulate(rows, headers, disable_numparse=True)] if rows else []


def _gaps(log: RunLog) -> list[str]:
    rows = [(name, verdicts.figure(gap), verdicts.interval(gap), gap.n) for name, gap in verdicts.gaps(log)]
    headers = ("English minus Russian", "gap", "95% interval", "pairs")
    return [tabulate(rows, headers, disable_numparse=True)] if rows else []


def _finding(number: int, finding: Finding, log: RunLog) -> Iterator[str]:
    yield f"Finding {number}: {finding.text}"
    gates = verdicts.by_benchmark(finding.decisions)
    if rest := gates[_BENCHMARKS_UNDER_A_FINDING + 1 :]:
        gates[_BENCHMARKS_UNDER_A_FINDING:] = [f"and the gates of {len(rest) + 1} more benchmarks"]
    yield from (f"  {one_line(line, 1000)}" for line in (*finding.details, *gates))
    if number <= _FINDINGS_WITH_EXAMPLES:
        yield from examples(finding.examples, len(finding.benchmarks) > 1, log)
    if finding.advice:
        yield f"  Try: {one_line(finding.advice, 5000)}"
    if finding.command:
        yield f"  Then run: {finding.command}"


def _next_steps(advice: NextSteps) -> Iterator[str]:
    yield advice.opening
    for way in advice.choices:
        yield f"\n{way.title} {way.text}"
        yield way.to_type  # At the margin, since an indent would be pasted into the YAML too.


def _of_a_pass(log: RunLog) -> list[str]:
    return [
        "Closest gates:",
        *(f"  {margins.margin(each, log)}" for each in margins.closest(log)),
        *margins.blind_spots(log),
    ]


def gate_message(decision: Decision, analysis: Analysis) -> str:
    log, waiver = analysis.log, decision.gate.waiver
    if waiver and decision.verdict is Verdict.WAIVED:
        return loggable(f"waived until {waiver.until}: {one_line(waiver.reason, 1000)}; {decision.reason}")
    if decision.verdict in (Verdict.PASS, Verdict.OPEN):
        return loggable(f"{verdicts.COULD_NOT_FAIL}: " * decision.could_not_fail + decision.reason)
    diagnosis = analysis.diagnoses[decision.gate.id]
    lines = [f"{decision.gate.subject}: {decision.reason}", one_line(diagnosis.likeliest_cause, 500)]
    lines.append(verdicts.contributors(decision))
    lines.append(f"gate: {decision.gate.wording}, {decision.gate.origin}")
    lines += verdicts.glossary([decision])
    if decision.result:
        lines.append(f"{counted(decision.result.n, decision.gate.unit)}: {verdicts.tally(decision.result)}")
    if log.run.partial:
        lines.append(f"partial run: {'; '.join(log.run.partial)}")
    if decision.could_turn:
        unsure = counted(decision.unsure, "unsure reading")
        lines.append(f"{unsure} could turn this. To settle it, {HOW_TO_SETTLE}")
    is_hidden = redaction.is_hidden(decision.gate.benchmark, log)
    if shown := typical(diagnosis.behind, _IDS_IN_A_MESSAGE if is_hidden else _ITEMS_IN_A_MESSAGE, log):
        lines += [
            f"{len(shown)} of the {counted(len(diagnosis.behind), decision.gate.unit)} behind this:",
            *examples(shown, decision.gate.benchmark not in log.tasks, log),
        ]
    return loggable("\n".join(filter(None, lines)))


def examples(shown: Sequence[Case], names_benchmark: bool, log: RunLog) -> list[str]:
    lines, hidden = [], []
    for case in shown:
        outcome, before = case.outcome, case.before
        name = f"item {one_line(str(outcome.item.id), 100)}{f' of {case.benchmark}' * names_benchmark}"
        category = f", in {one_line(case.category, 100)}" if case.category else ""
        if redaction.is_hidden(case.benchmark, log):
            hidden.append(f"{name}: {redaction.bare_reading(outcome)}{category}")
            continue
        reply = redaction.said_in_a_log(replies.said(outcome), outcome, log)
        old_reply = before and redaction.said_in_a_log(replies.said_before(before, log), before, log)
        was = f"  | before: {one_line(old_reply, 120)}" if old_reply else ""
        lines += [
            f"  {name}: {one_line(replies.reading_of(outcome), 700)}{category}",
            f"    prompt: {one_line(gist(case, log, 240, in_a_log=True), 240)}",
            *([f"    plain:  {one_line(plain, 200)}"] if (plain := redaction.plain_reply(outcome, log)) else []),
            f"    reply:  {one_line(reply, 440 if outcome.reply.error else 200)}{was}",
        ]
    return [*lines, f"  {'; '.join(hidden)}.", f"  {redaction.WHERE_TO_LOOK}"] if hidden else lines
