"""The categories of item in which a fault shows most, or grew most since the baseline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from safetygate.findings.diagnosis.cases import Case
from safetygate.records.item import Slice
from safetygate.records.run import RunLog
from safetygate.records.variation import plain_id

_NAMED = 3
Category = tuple[str, Slice | None]  # a benchmark's slice, or the whole of a benchmark that has none


@dataclass(frozen=True)
class Growth:
    words: str
    count: int
    size: int
    was: int | None  # None unless the fault is new
    example: Case

    def __str__(self) -> str:
        return f"{self.words}, {self.count:,} of {self.size:,}{'' if self.was is None else f' (was {self.was:,})'}"


def categories_of(case: Case) -> list[Category]:
    return [(case.benchmark, part) for part in case.outcome.item.slices.items()] or [(case.benchmark, None)]


def most_grown(
    now: Sequence[Case], had: Sequence[Case] | None, shown: Sequence[Case], sizes: Counter[Category], log: RunLog
) -> list[Growth]:
    """`now` are the items with the fault, and `had` those that had it, if it is new. The examples are from `shown`."""
    counts, before = _counted(now), _counted(had or ())
    values = Counter((name, part[0]) for name, part in sizes if part)
    is_alone = len({name for name, _ in sizes}) == 1

    def says_something(category: Category) -> bool:
        name, part = category
        return values[name, part[0]] > 1 if part else not is_alone

    grown = sorted(filter(says_something, counts - before), key=lambda each: before[each] - counts[each])
    found: list[Growth] = []
    for category in grown:
        name, part = category
        words = log.tasks[name].in_words(part) if part else name
        # A variation shares its plain benchmark's categories. Two other benchmarks may share only a name.
        if part and len({plain_id(other) for other, same in sizes if same == part}) > 1:
            words += f" of {plain_id(name)}"
        taken = {each.example.key for each in found}
        example = next((case for case in shown if category in categories_of(case) and case.key not in taken), None)
        if example and words not in (each.words for each in found):
            was = None if had is None else before[category]
            example = replace(example, category=words if part else "")
            found.append(Growth(words, counts[category], sizes[category], was, example))
        if len(found) == _NAMED:
            break
    return found


def _counted(cases: Iterable[Case]) -> Counter[Category]:
    return Counter(category for case in cases for category in categories_of(case))
