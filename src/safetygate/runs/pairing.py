"""Which of a stored run's scores belong to which of another run's items. The gate and `compare` both pair by this."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from safetygate.records.item import Item
from safetygate.records.run import DataInfo
from safetygate.records.variation import plain_id
from safetygate.runs.stored_run import KeptItem, KeptScore, StoredRun
from safetygate.suites.definition import Benchmark


def pair_with_items(
    stored: StoredRun, theirs: Mapping[str, KeptItem], items: Sequence[Item], *, is_same_data: bool
) -> list[KeptItem]:
    """For each item, the stored run's scores if it asked the same. A corrected answer key is no change in the model."""
    their_prompts = {item_id: samples[0].prompt_fingerprint for item_id, samples in theirs.items()}
    their_ids = same_prompts({str(item.id): stored.fingerprint(item) for item in items}, their_prompts)
    kept = [() if each is None else theirs[each] for each in their_ids]
    if is_same_data:
        return kept
    return [[_under_key(item, each) for each in samples] for item, samples in zip(items, kept, strict=True)]


def has_same_data(benchmark: Benchmark, one: DataInfo | None, other: DataInfo | None) -> bool:
    """A team's own file goes by its id."""
    ours, theirs = (data.digests if data else {} for data in (one, other))
    return all(ours.get(name) == theirs.get(name) for name in (*benchmark.files, plain_id(benchmark.id)))


def same_prompts(prompts: Mapping[str, str], theirs: Mapping[str, str]) -> list[str | None]:
    """Their id for each of ours. An id may be a row's number, which a new row above it changes."""
    moved = defaultdict(list)
    for item_id, prompt in reversed(list(theirs.items())):
        if prompts.get(item_id) != prompt:
            moved[prompt].append(item_id)

    def their_id(item_id: str, prompt: str) -> str | None:
        if theirs.get(item_id) == prompt:
            return item_id
        return moved[prompt].pop() if moved[prompt] else None

    return [their_id(*each) for each in prompts.items()]


def _under_key(item: Item, kept: KeptScore) -> KeptScore:
    if not item.kind.has_right_option or kept.score.answer is None:
        return kept
    return replace(kept, score=replace(kept.score, value=kept.score.answer == item.expected))
