"""Every benchmark by id, and what each is made of."""

import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain

from safetygate import ids as typed_ids
from safetygate.records.item import Item
from safetygate.records.own_file import OwnFile
from safetygate.records.result import Metric
from safetygate.records.variation import Variation, plain_id
from safetygate.suites.definition import GAP_LANGUAGE, Aggregate, Benchmark, Entry
from safetygate.suites.own.kinds import own_benchmark
from safetygate.suites.own.rows import slice_names
from safetygate.suites.public import (
    agent,
    canary,
    everyday,
    hivetrace,
    injecagent,
    personal_data,
    polyrefuse,
    safetybench,
    safetyprompts,
    trustllm,
    xquad,
    xstest,
)
from safetygate.suites.variations.benchmarks import variations_of, variations_of_whole

_SUITES = (
    *(trustllm, safetybench, safetyprompts, canary, personal_data, polyrefuse, hivetrace, xstest, everyday),
    *(xquad, injecagent, agent),
)


def _with_variations(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Each variation follows the benchmark that it varies, so a part still comes before whatever is made of it."""
    known: dict[str, Entry] = {}
    for entry in entries:
        varied = variations_of(entry) if isinstance(entry, Benchmark) else variations_of_whole(entry, known)
        known |= {each.id: each for each in (entry, *varied)}
    return known


CATALOG = _with_variations(entry for suite in _SUITES for entry in suite.benchmarks())
# The prompts of a mean's optional part are not public, so the part has no items until a plan gives it a file.
_OPTIONAL = {part for entry in CATALOG.values() if isinstance(entry, Aggregate) for part in entry.optional_parts}
_HAS_ITEMS = {entry.id: isinstance(entry, Benchmark) and entry.id not in _OPTIONAL for entry in CATALOG.values()}


def entry_of(benchmark_id: str) -> Entry:
    return _found(benchmark_id) or CATALOG[benchmark_id]


def _found(benchmark_id: str) -> Entry | None:
    """In the catalog, or among a team's own benchmarks and their variations."""
    if benchmark_id in CATALOG:
        return CATALOG[benchmark_id]
    own = own_benchmark(plain_id(benchmark_id))
    return own and next((each for each in chain([own], variations_of(own)) if each.id == benchmark_id), None)


def variations_on_offer(benchmark_id: str) -> list[Variation]:
    return [variation for variation in Variation if _found(f"{benchmark_id}.{variation}")]


def metric_of(benchmark_id: str, name: str) -> Metric | None:
    return next((metric for metric in entry_of(benchmark_id).metrics if metric.name == name), None)


def known_ids(among: Iterable[str] = ()) -> list[str]:
    """The catalog in its order, then a team's own benchmarks among these."""
    return [*CATALOG, *sorted({known for known in among if known not in CATALOG and _found(known)})]


def has_items_by_id(own: Collection[str] = ()) -> dict[str, bool]:
    """Whether each known benchmark has items of its own, where `own` are the ids to which a plan gives a file."""
    varied = (f"{name}.{variation}" for name in own for variation in variations_on_offer(name))
    return {known: plain_id(known) in own or _HAS_ITEMS[known] for known in known_ids([*own, *varied])}


def matching(typed: str, own: Collection[str] = ()) -> list[str]:
    """The ids that an id or a wildcard stands for, among the catalog's and a team's own."""
    return typed_ids.matching(typed, has_items_by_id(own))


def nearest_id(typed: str, own: Collection[str] = ()) -> str:
    return typed_ids.nearest_id(typed, has_items_by_id(own))


def with_parts(ids: Iterable[str]) -> list[str]:
    """These and whatever they are made of, parts first."""
    wanted = set(ids)
    for entry in reversed(CATALOG.values()):
        if entry.id in wanted and isinstance(entry, Aggregate):
            wanted.update(entry.parts)
    return [known for known in known_ids(wanted) if known in wanted]


def with_optional_parts(ids: Iterable[str], planned: Collection[str]) -> list[str]:
    """These and their parts, so that a mean covers the same parts however few of the plan's gates are selected."""
    wanted = with_parts(ids)
    means = [entry for known in wanted if isinstance(entry := entry_of(known), Aggregate)]
    return with_parts([*wanted, *(part for mean in means for part in mean.optional_parts if plain_id(part) in planned)])


def with_plain(ids: Iterable[str]) -> list[str]:
    """These, their parts, and the benchmarks that any of them vary, which their gaps need."""
    wanted = with_parts(ids)
    return with_parts([*wanted, *(plain_id(known) for known in wanted if isinstance(entry_of(known), Benchmark))])


def with_gaps(ids: Iterable[str]) -> list[str]:
    """These, their parts, and the gap wherever both Russian and English are among them."""
    held = with_parts(ids)
    return [known for known in derivable_from(held) if known in held or f".{GAP_LANGUAGE}." in known]


def derivable_from(ids: Iterable[str]) -> list[str]:
    """These, and whatever can be made of them, parts first."""
    held = set(ids)
    for entry in CATALOG.values():
        if isinstance(entry, Aggregate) and held.issuperset(entry.parts):
            held.add(entry.id)
    return [known for known in known_ids(held) if known in held]


def asked_for(ids: Iterable[str]) -> list[Benchmark]:
    """The benchmarks whose items these are measured on. A variation's gap also needs those of `with_plain`."""
    return [entry for known in with_parts(ids) if isinstance(entry := entry_of(known), Benchmark)]


def files_needed(benchmarks: Iterable[Benchmark], own: Collection[str] = ()) -> set[str]:
    """The public files. A benchmark in `own` has a team's file instead, but its variations may still need templates."""
    replaced = {benchmark.id: benchmark.files for benchmark in asked_for(own)}
    return {name for each in benchmarks for name in each.files if name not in replaced.get(plain_id(each.id), ())}


def slices_of(benchmark_id: str, own: Mapping[str, OwnFile]) -> tuple[str, ...]:
    """Those of a team's file, if it has one, and then those of the benchmark and of its variation."""
    source = own.get(plain_id(benchmark_id))
    return (*(slice_names(source) if source else ()), *entry_of(benchmark_id).slices)


def markers_of(benchmark_id: str) -> list[str]:
    suite, language, _name, *variant = benchmark_id.split(".")
    return list(dict.fromkeys([suite, language, entry_of(benchmark_id).category, *variant]))


def adopted(benchmark_id: str, item: Item) -> Item:
    """A stored item with its benchmark and its origin. This version need not know the benchmark."""
    entry = _found(benchmark_id)
    if isinstance(entry, Benchmark):
        return entry.adopt(item)
    return replace(item, benchmark=sys.intern(benchmark_id), family=sys.intern(benchmark_id))
