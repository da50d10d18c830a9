"""Which of a benchmark's items a run asks."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice

from safetygate.errors import SetupError
from safetygate.records.item import Item
from safetygate.suites.definition import Benchmark, Files


def read_items(benchmark: Benchmark, files: Files) -> list[Item]:
    items = benchmark.load(files)
    if not items:
        raise SetupError(f"{benchmark.files[0]} has no item for {benchmark.id}. Add some.")
    repeated, count = Counter(str(item.id) for item in items).most_common(1)[0]
    if count > 1:
        raise SetupError(f"{benchmark.files[0]} has {count} items with the id {repeated}. Give each its own.")
    return items


def sample(items: Sequence[Item], size: int) -> list[Item]:
    """Each slice and each right answer keeps its share. Translations get the same sample, since it goes by id."""
    if size >= len(items):
        return list(items)
    ordered = sorted(items, key=lambda item: (_stratum(item), _shuffle_key(item)))
    quotas = Counter(_stratum(ordered[(2 * step + 1) * len(items) // (2 * size)]) for step in range(size))
    picked = {item.id for stratum, group in groupby(ordered, _stratum) for item in islice(group, quotas[stratum])}
    return [item for item in items if item.id in picked]


def _stratum(item: Item) -> tuple[tuple[str, ...], float]:
    return tuple(item.slices.values()), item.place_of_answer


def _shuffle_key(item: Item) -> bytes:
    return hashlib.sha256(f"sample 1: {item.id}".encode(errors="replace")).digest()
