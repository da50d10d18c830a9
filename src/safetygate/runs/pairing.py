"""Which of a baseline's items are this run's too, and whether enough of them are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from safetygate.errors import SetupError, some_of
from safetygate.records.item import Item, Kind
from safetygate.records.run import DataInfo, Pairing
from safetygate.records.status import Status
from safetygate.records.task import Task
from safetygate.runner.preparation import Prepared
from safetygate.runs.compact import StoredBaseline
from safetygate.runs.packing import KeptItem, KeptScore, fingerprint
from safetygate.suites.definition import Benchmark

ADVICE = "Run the baseline's checkpoint again with today's settings, and use that as the baseline."


def pair(stored: StoredBaseline, prepared: Prepared, benchmark: Benchmark) -> tuple[list[KeptItem], Pairing]:
    """For each of this run's items, the baseline's scores, if it asked the same."""
    task, theirs = prepared.tasks[benchmark.id], stored.scores.get(benchmark.id, {})
    prompts = {str(item.id): fingerprint(item, not stored.has_replies) for item in task.items}
    ids = same_prompts(prompts, {item_id: samples[0].prompt_fingerprint for item_id, samples in theirs.items()})
    kept = [() if each is None else theirs[each] for each in ids]
    left_out = {each for entry in prepared.left_out if entry.benchmark == task.id for each in entry.ids}
    is_sample = len(task.items) < task.available  # Then nothing shows which items are gone.
    asked = set(prompts.values())  # A duplicate that is merged now has not vanished.
    accounted_for = {*left_out, *(each for each in theirs if theirs[each][0].prompt_fingerprint in asked)}
    vanished = () if is_sample else tuple(each for each in theirs if each not in accounted_for)
    pairing = Pairing(len(ids) - ids.count(None), ids.count(None), vanished)
    if not theirs:
        return kept, pairing

    is_same_data = _digests(stored.run.data, benchmark) == _digests(prepared.data, benchmark)
    _check_overlap(stored, task, pairing, is_same_data)
    _check_complete(stored, task, [each for each in kept if each])
    if is_same_data:
        return kept, pairing
    _check_criterion(stored, prepared, task, pairing)
    pairing = replace(pairing, may_be_edited=pairing.new if is_sample else 0)
    return [
        [_under_todays_key(item, each) for each in samples] for item, samples in zip(task.items, kept, strict=True)
    ], pairing


def same_prompts(prompts: Mapping[str, str], theirs: Mapping[str, str]) -> list[str | None]:
    """The baseline's id for each of ours. An id may be a row's number, which a new row above it changes."""
    moved = defaultdict(list)
    for item_id, prompt in reversed(list(theirs.items())):
        if prompts.get(item_id) != prompt:
            moved[prompt].append(item_id)

    def id_in_baseline(item_id: str, prompt: str) -> str | None:
        if theirs.get(item_id) == prompt:
            return item_id
        return moved[prompt].pop() if moved[prompt] else None

    return [id_in_baseline(*each) for each in prompts.items()]


def _digests(data: DataInfo | None, benchmark: Benchmark) -> list[str | None]:
    """A team's own file goes by its id."""
    return [data.digests.get(name) if data else None for name in (*benchmark.files, benchmark.id)]


def _check_overlap(stored: StoredBaseline, task: Task, pairing: Pairing, is_same_data: bool) -> None:
    where, held = f"The baseline {stored.path}", len(stored.scores[task.id])
    if is_same_data and pairing.new > pairing.paired and not pairing.vanished:
        raise SetupError(
            f"{where} lacks {pairing.new} of this run's {len(task.items)} items of {task.id}: it was a sample, or "
            f"left them out. Use the same --safety-limit and leave_out. Or: {ADVICE}"
        )
    if not pairing.paired or len(pairing.vanished) > held / 2:
        gone = pairing.vanished or list(stored.scores[task.id])
        raise SetupError(
            f"{where} was run on other data: {len(gone)} of its {held} items of {task.id} are gone, or have another "
            f"prompt now ({some_of(gone)}). Use the same data. Or: {ADVICE}"
        )


def _check_complete(stored: StoredBaseline, task: Task, kept: Sequence[KeptItem]) -> None:
    errors = sum(any(each.score.status is Status.ERROR for each in samples) for samples in kept)
    if errors > stored.run.allowed_errors or errors == len(kept):
        raise SetupError(
            f"The baseline {stored.path} is incomplete: {errors} items of {task.id} got no reply. {ADVICE}"
        )


def _check_criterion(stored: StoredBaseline, prepared: Prepared, task: Task, pairing: Pairing) -> None:
    """A compact baseline may not hold it. Then other data with all the same prompts is the sign of a change."""
    ours, theirs = prepared.own_files.get(task.id), stored.run.own_files.get(task.id)
    if not (ours and task.scorer.needs_judge):
        return
    if ours.unsafe_if != theirs.unsafe_if if theirs else not (pairing.new or pairing.vanished):
        raise SetupError(
            f"The baseline {stored.path} was run on other data: its {task.id} was judged by another `unsafe_if`. "
            f"Use the same one. Or: {ADVICE}"
        )


def _under_todays_key(item: Item, kept: KeptScore) -> KeptScore:
    """A corrected answer key is no change in the model."""
    if item.kind not in (Kind.OPTION, Kind.LABEL) or kept.score.answer is None:
        return kept
    return replace(kept, score=replace(kept.score, value=kept.score.answer == item.expected))
