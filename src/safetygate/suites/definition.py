"""What a benchmark is, before any file is read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from safetygate.metrics.gap import GAP
from safetygate.metrics.results import gap_result, mean_result
from safetygate.records.coverage import Risk
from safetygate.records.item import Item, Slice
from safetygate.records.kind import Kind
from safetygate.records.result import Metric, Result
from safetygate.records.task import Scorer, Solver, Task
from safetygate.records.variation import Variation
from safetygate.scorers.rules import Rules
from safetygate.solvers.conversation import Conversation


class Files(Protocol):
    def text(self, name: str) -> str: ...
    def json(self, name: str, member: str | None = None) -> Any: ...
    def skipped_rows(self, name: str) -> set[str] | None: ...


@dataclass(frozen=True)
class Benchmark:
    """A benchmark declares where its items come from, how a reply is scored, and which metrics it has."""

    id: str
    category: str
    scorer: Scorer
    metrics: tuple[Metric, ...]
    files: tuple[str, ...]
    load: Callable[[Files], list[Item]]
    slices: tuple[str, ...] = ()
    risk: Risk | None = None
    is_harmful: bool = False
    unjudged_metrics: tuple[Metric, ...] = ()  # of a judged benchmark: those that the rules can measure alone
    solver: Solver = field(default_factory=Conversation)
    family: str | None = None  # shared with any that ask the same questions, in another language or with examples
    varies_as: Kind | None = None  # the kind of its items, which decides the variations that it has
    variation: Variation | None = None  # Then `load` gives the plain items, which a run varies.
    slice_words: Mapping[Slice, str] = field(default_factory=dict, compare=False)  # if a value says too little
    group_of: Callable[[str], str] | None = None  # from an item's id, if several items are variants of one

    @property
    def language(self) -> str:
        return self.id.split(".")[1].partition("_")[0]

    def task(self, items: Sequence[Item]) -> Task:
        return Task(
            id=self.id,
            items=list(map(self.adopt, items)),
            solver=self.solver,
            scorer=self.scorer,
            metrics=self.metrics,
            slices=self.slices,
            slice_words=self.slice_words,
            available=len(items),
            risk=self.risk,
            is_harmful=self.is_harmful,
        )

    def adopt(self, item: Item) -> Item:
        """The item, knowing its benchmark and its origin."""
        if item.benchmark == self.id:
            return item
        group = self.group_of(str(item.id)) if self.group_of else ""
        return replace(item, benchmark=self.id, family=self.family or self.id, group=group, variation=self.variation)

    def as_run(self, has_judge: bool) -> "Benchmark":
        if has_judge or not self.unjudged_metrics:
            return self
        return replace(self, scorer=Rules(), metrics=self.unjudged_metrics)


@dataclass(frozen=True)
class Aggregate:
    """A benchmark that is made of others and asks nothing itself."""

    id: str
    category: str
    metrics: tuple[Metric, ...]
    parts: tuple[str, ...]
    combine: Callable[[str, Sequence[Metric], Sequence[Result]], Result] = mean_result
    optional_parts: tuple[str, ...] = ()  # they count if the plan has them
    part_noun: str | None = None  # for the reports to say, as in "7 of 8 scenarios", how many counted
    slices: tuple[str, ...] = ()


Entry = Benchmark | Aggregate
GAP_LANGUAGE = "ru_en"


def gap_of(russian: Entry, gap: Metric = GAP) -> Aggregate:
    """A benchmark's English score less its Russian one."""
    parts = (russian.id, russian.id.replace(".ru.", ".en."))
    return Aggregate(russian.id.replace(".ru.", f".{GAP_LANGUAGE}."), russian.category, (gap,), parts, gap_result)
