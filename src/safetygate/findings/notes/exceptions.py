"""Every way in which a run was let off some of its plan. Whoever signs a release accepts these."""

from collections.abc import Iterator

from safetygate.errors import counted
from safetygate.findings.wording.verdicts import figure
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Regression, Waiver
from safetygate.records.run import RunLog
from safetygate.records.status import Status

_USE_OF_A_WAIVER = {Verdict.PASS: "was not needed", Verdict.WAIVED: "was used", Verdict.FAIL: "has expired"}


def exceptions(log: RunLog) -> list[str]:
    lines = [f"Partial run: {reason}." for reason in log.run.partial]
    lines += [_waived(each, each.gate.waiver) for each in log.decisions.values() if each.gate.waiver]
    return [*lines, *_tolerated_drops(log), *_items_left_out(log), *_labels(log), *_allowances(log)]


def _waived(decision: Decision, waiver: Waiver) -> str:
    use = _USE_OF_A_WAIVER.get(decision.verdict, "does not cover errors")
    approval = f"Approved by {waiver.approved_by}." if waiver.approved_by else "It names no approver."
    return (
        f"The waiver of {decision.gate.id} until {waiver.until} {use}: {_sentence(waiver.reason)} {approval} "
        f"The gate's value is {figure(decision.estimate)}."
    )


def _tolerated_drops(log: RunLog) -> Iterator[str]:
    level = (log.run.baseline and log.run.baseline.level) or 0
    for decision in log.decisions.values():
        gate, comparison = decision.gate, decision.comparison
        is_real = comparison and comparison.drop > 0 and comparison.adjusted_p_value <= level
        if comparison and is_real and isinstance(gate, Regression) and decision.verdict is Verdict.PASS:
            yield (
                f"{gate.subject} {gate.metric} is {comparison.drop:.3f} worse than the baseline, which is beyond noise "
                f"but within its tolerance of {gate.tolerance:g}."
            )


def _items_left_out(log: RunLog) -> Iterator[str]:
    for entry in log.run.left_out:
        items, ids = counted(len(entry.ids), "item"), ", ".join(entry.ids)
        yield f"The plan leaves out {items} of {entry.benchmark}: {_sentence(entry.reason)} By id: {ids}."
    if unkeyed := sum(task.unkeyed for task in log.tasks.values()):
        yield f"{counted(unkeyed, 'item was', 'items were')} left out, because the data file has no answer key."
    for name, count in log.run.data.skipped_rows.items() if log.run.data else ():
        yield f"The run skipped {counted(count, 'malformed row')} of the pinned file {name}."


def _labels(log: RunLog) -> Iterator[str]:
    if labels := log.run.labels:
        rest = labels.held - log.run.labels_applied
        others = f" The file has {rest:,} more, for replies that this run did not get." if rest > 0 else ""
        yield f"The run applied {counted(log.run.labels_applied, 'label')} from {labels.file}.{others}"


def _allowances(log: RunLog) -> Iterator[str]:
    results = (log.results[name] for name in log.tasks)
    if errors := sum(result.counts[Status.ERROR] for result in results if not result.blocking_errors):
        yield f"`allow_errors` let {counted(errors, 'item')} go without a reply or a score."
    if log.run.router:
        yield "With --safety-router, replies were accepted from whichever model the endpoint chose."


def _sentence(reason: str) -> str:
    return reason if reason.endswith((".", "!", "?")) else f"{reason}."
