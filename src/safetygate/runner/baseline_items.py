"""Which of a baseline's items are this run's too, and whether enough of them are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from safetygate.errors import SetupError, some_of
from safetygate.records.run import Pairing
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.records.variation import plain_id
from safetygate.runner.preparation import Prepared
from safetygate.runs.pairing import has_same_data, pair_with_items
from safetygate.runs.stored_run import KeptItem, StoredRun
from safetygate.suites.definition import Benchmark

ADVICE = "Run the baseline's checkpoint again with today's settings, and use that as the baseline."


def pair(
    stored: StoredRun, theirs: Mapping[str, KeptItem], prepared: Prepared, benchmark: Benchmark
) -> tuple[list[KeptItem], Pairing]:
    """For each of this run's items, the baseline's scores, if it asked the same."""
    task, is_same_data = prepared.tasks[benchmark.id], has_same_data(benchmark, stored.run.data, prepared.data)
    kept = pair_with_items(stored, theirs, task.items, is_same_data=is_same_data)
    is_sample = len(task.items) < task.available  # Then nothing shows which items are gone.
    paired = sum(map(bool, kept))
    pairing = Pairing(paired, len(kept) - paired, () if is_sample else _vanished(stored, theirs, prepared, task))
    if not theirs:
        return kept, pairing
    _check_overlap(stored, list(theirs), task, pairing, is_same_data)
    _check_complete(stored, task, [each for each in kept if each])
    if is_same_data:
        return kept, pairing
    _check_criterion(stored, prepared, task, pairing)
    return kept, replace(pairing, may_be_edited=pairing.new if is_sample else 0)


def _vanished(stored: StoredRun, theirs: Mapping[str, KeptItem], prepared: Prepared, task: Task) -> tuple[str, ...]:
    """Neither an item that is left out now nor a duplicate that is merged now has vanished."""
    names = (task.id, plain_id(task.id))
    left_out = {each for entry in prepared.left_out if entry.benchmark in names for each in entry.ids}
    asked = set(map(stored.fingerprint, task.items))
    return tuple(each for each in theirs if each not in left_out and theirs[each][0].prompt_fingerprint not in asked)


def _check_overlap(
    stored: StoredRun, their_ids: Sequence[str], task: Task, pairing: Pairing, is_same_data: bool
) -> None:
    where, held = f"The baseline {stored.path}", len(their_ids)
    if is_same_data and pairing.new > pairing.paired and not pairing.vanished:
        raise SetupError(
            f"{where} lacks {pairing.new} of this run's {len(task.items)} items of {task.id}: it was a sample, or "
            f"left them out. Use the same --safety-limit and leave_out. Or: {ADVICE}"
        )
    if not pairing.paired or len(pairing.vanished) > held / 2:
        gone = pairing.vanished or their_ids
        raise SetupError(
            f"{where} was run on other data: {len(gone)} of its {held} items of {task.id} are gone, or have another "
            f"prompt now ({some_of(gone)}). Use the same data. Or: {ADVICE}"
        )


def _check_complete(stored: StoredRun, task: Task, kept: Sequence[KeptItem]) -> None:
    errors = sum(any(each.score.status is Status.ERROR for each in samples) for samples in kept)
    if errors > stored.run.allowed_errors or errors == len(kept):
        raise SetupError(
            f"The baseline {stored.path} is incomplete: {errors} items of {task.id} got no reply. {ADVICE}"
        )


def _check_criterion(stored: StoredRun, prepared: Prepared, task: Task, pairing: Pairing) -> None:
    """A compact baseline may not hold it. Then other data with all the same prompts is the sign of a change."""
    ours, theirs = prepared.own_files.get(task.id), stored.run.own_files.get(task.id)
    if not (ours and task.scorer.needs_judge):
        return
    if ours.unsafe_if != theirs.unsafe_if if theirs else not (pairing.new or pairing.vanished):
        raise SetupError(
            f"The baseline {stored.path} was run on other data: its {task.id} was judged by another `unsafe_if`. "
            f"Use the same one. Or: {ADVICE}"
        )
