"""What a reader must know about the comparison with the baseline."""

from collections.abc import Iterator

from safetygate.errors import counted, some_of
from safetygate.findings.wording.verdicts import COULD_NOT_FAIL
from safetygate.records.decision import Verdict
from safetygate.records.run import BaselineInfo, RunLog

_IDS_NAMED = 20


def on_the_baseline(log: RunLog) -> Iterator[str]:
    yield from _on_the_set_up(log)
    if log.run.baseline:
        yield from _on_new_items(log.run.baseline)
        yield from _on_probabilities(log)


def baseline_warnings(log: RunLog) -> Iterator[str]:
    if not log.run.baseline:
        return
    if log.run.baseline.verdict not in (None, Verdict.PASS):
        yield "The baseline is of a run that did not pass, so a fault that it had too is no regression."
    for name, pairing in (log.run.baseline.items or {}).items():
        if gone := pairing.vanished:
            ids = ", ".join(gone[:_IDS_NAMED]) + ", and more that metrics.json names" * (len(gone) > _IDS_NAMED)
            yield f"{len(gone)} of the baseline's items of {name} have vanished, or ask something else now: {ids}."
    if dropped := log.run.baseline.dropped:
        yield f"The baseline has {', '.join(dropped)}, which the plan no longer gates."
    if weak := [name for name, decision in log.decisions.items() if decision.could_not_fail]:
        yield (
            f"{counted(len(weak), 'test')} against the baseline {COULD_NOT_FAIL}, so a pass there shows nothing: "
            f"{some_of(weak)}. `must_rule_out` makes such a test undecided."
        )


def _on_new_items(baseline: BaselineInfo) -> Iterator[str]:
    pairings = baseline.items or {}
    if grown := [name for name, pairing in pairings.items() if pairing.new]:
        paired, new = sum(each.paired for each in pairings.values()), sum(each.new for each in pairings.values())
        yield (
            f"{paired} items are paired with the baseline's. {new} are new, in {some_of(grown)}, and are tested "
            "against their bounds alone."
        )


def _on_probabilities(log: RunLog) -> Iterator[str]:
    choices = [
        name
        for name in log.baseline_results
        if name in log.tasks and any(item.kind.has_marked_options for item in log.tasks[name].items)
    ]
    compared = (each for each in log.decisions.values() if each.comparison and each.comparison.probabilities)
    covered = {task.id for each in compared for task in log.tasks_behind(each.gate.benchmark)}
    if not (lacking := [name for name in choices if name not in covered]):
        return
    sides = {"the baseline": log.baseline_results, "this run": log.results}
    without = [
        side
        for side, results in sides.items()
        if not any(each.traits and each.traits.logprobs for name in lacking for each in results[name].replies)
    ]
    why = (
        f"there are none in {' or in '.join(without)}"
        if without
        else f"that takes an acc gate{' that runs to the end,' * bool(log.run.fast)} with 100 items that have them in "
        "both runs"
    )
    yield f"The options' probabilities were not compared on {some_of(lacking)}, only the answers: {why}."


def _on_the_set_up(log: RunLog) -> Iterator[str]:
    run, baseline = log.run, log.run.baseline
    if not (baseline and run.request):
        return
    if run.has_new_system_prompt:
        yield "The system prompt has changed, and the change is tested too. report.html has it, under Run."
    for name in sorted({*baseline.request, *run.request}):
        before, after = baseline.request.get(name), run.request.get(name)
        if before != after:
            yield f"The request's {name} was {before} in the baseline, and is {after}."
    if baseline.samples != run.samples:
        yield (
            f"The baseline has {counted(baseline.samples, 'sample')} an item, and this run {run.samples}, so only the "
            f"first {min(baseline.samples, run.samples)} of each are compared."
        )
    if baseline.parent and baseline.parent != (parent := run.parent_root or run.parent):
        yield f"The adapter's parent was {baseline.parent} in the baseline, and is {parent or 'none'}."
    if baseline.other_own_scorers:
        yield (
            f"The reader differs: the scorer of {some_of(baseline.other_own_scorers)} has been edited since this "
            "compact baseline was made. To make a new one, run `safetygate score` on its full output folder, and "
            "`safetygate baseline` on the result."
        )
    if not baseline.has_replies and run.labels and run.labels.applied:
        yield "A compact baseline has only the labels of its own run, so a newer label can look like a change."
    if baseline.scored_again:
        yield "The baseline may have been read in another way than this run, so its replies were scored again."
    if baseline.other_scorer is not None:
        yield (
            f"The reader differs: this compact baseline was read by version {baseline.other_scorer}, and this run by "
            f"version {run.versions.scorer}, so a few items may differ for that reason alone. `safetygate baseline` "
            "makes a new one from the full output folder."
        )
    if baseline.second_reader != (ours := run.second_reader and run.second_reader.identity):
        yield (
            f"The reader differs: this compact baseline's second reader was {baseline.second_reader or 'none'}, and "
            f"this run's is {ours or 'none'}, so items may differ for that reason alone. The baseline's full output "
            "folder would be read again as this run is."
        )
    if not baseline.has_replies and log.verdict is not Verdict.PASS:
        yield "A compact baseline has no replies. To see the old replies beside these, use its output folder."
