"""Which gates the keys of a thresholds file stand for, and which entry wins where several name the same gate."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from safetygate.errors import nearest
from safetygate.gates.plan.typed_yaml import Value
from safetygate.ids import canonical
from safetygate.records.gate import EACH_VALUE
from safetygate.records.item import Slice
from safetygate.records.own_file import OwnFile
from safetygate.records.result import Metric
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import entry_of, matching, metric_of, nearest_id, slices_of, variations_on_offer
from safetygate.suites.own.rows import slice_name, slice_value

_SLICED = re.compile(r"(.*)\[([^\[=]+)=([^\]]*)\]")


@dataclass(frozen=True)
class GateKey:
    benchmark: str
    slice: Slice | None
    metric: Metric


@dataclass(frozen=True)
class MetricEntry:
    """One metric under one id or wildcard."""

    gate_keys: Sequence[GateKey]
    key: Value
    metric_key: Value
    body: Value
    rank: tuple[int, ...]  # the later file, then a slice's value over `*`, then the more specific id


def benchmarks_named(key: Value, typed: str, own: Collection[str]) -> list[str]:
    if found := matching(typed, own):
        return found
    if (plain := plain_id(canonical(typed))) != canonical(typed) and (unvaried := matching(plain, own)):
        offered = ", ".join(variations_on_offer(unvaried[0]))
        advice = f"It has {offered}." if offered else "It has no variations."
        raise key.mistake(f"`{canonical(typed).rpartition('.')[2]}` does not fit the items of {unvaried[0]}. {advice}")
    if typed.lower().startswith("own.") and not own:
        raise key.mistake(f"`{typed}` has no file. Name one under `benchmarks:`, as in `{typed}: prompts.csv`.")
    problem = f"`{typed}` matches no benchmark" if "*" in typed else f"unknown benchmark `{typed}`"
    raise key.mistake(f"{problem}. Did you mean `{nearest_id(typed, own)}`? `safetygate list` shows them all.")


def metric_entries_in(section: Value, layer: int, example: str, own: Mapping[str, OwnFile]) -> Iterator[MetricEntry]:
    for entry in section.entries(f"trustllm.ru.aware_em: {{acc: {example}}}"):
        sliced = _SLICED.fullmatch(entry.key.text())
        typed = sliced[1] if sliced else entry.key.text()
        part = (slice_name(sliced[2]), slice_value(sliced[3])) if sliced else None
        benchmarks = _with_slice(benchmarks_named(entry.key, typed, own), part, entry.key, own)
        offered = dict.fromkeys(metric.name for known in benchmarks for metric in entry_of(known).metrics)
        words = canonical(typed).split(".")
        names_value = not part or part[1] != EACH_VALUE
        rank = (layer, names_value, sum("*" not in word for word in words), sum(word != "*" for word in words))
        bounds = entry.value.entries(f"acc: {example}")
        if not bounds:
            raise entry.key.mistake(f"`{typed}` has nothing under it. Add `acc: {example}`, or remove it.")
        for bound in bounds:
            name = bound.key.one_of(offered, "metric")
            gate_keys = [GateKey(known, part, metric) for known in benchmarks if (metric := metric_of(known, name))]
            yield MetricEntry(gate_keys, entry.key, bound.key, bound.value, rank)


def with_named_values(entries: Sequence[MetricEntry], named: Collection[GateKey]) -> list[MetricEntry]:
    """An entry for `[slice=*]` also covers each value that some other entry names, so that the two can compete."""

    def values_under(each: GateKey) -> Iterator[GateKey]:
        for key in named:
            if key.slice and key.slice[1] != EACH_VALUE and replace(key, slice=(key.slice[0], EACH_VALUE)) == each:
                yield key

    return [
        replace(entry, gate_keys=[*entry.gate_keys, *(key for each in entry.gate_keys for key in values_under(each))])
        for entry in entries
    ]


def winners(entries: Sequence[MetricEntry]) -> dict[GateKey, MetricEntry]:
    """Of two entries of one rank, one that covers just a part of the other's gates is the more specific."""
    best: dict[GateKey, MetricEntry] = {}
    for entry in sorted(entries, key=lambda entry: entry.rank, reverse=True):
        for gate_key in entry.gate_keys:
            first = best.setdefault(gate_key, entry)
            if first is entry or first.rank > entry.rank or set(first.gate_keys) < set(entry.gate_keys):
                continue
            if set(entry.gate_keys) < set(first.gate_keys):
                best[gate_key] = entry
            else:
                raise entry.key.mistake(
                    f"`{entry.key.text()}` and `{first.key.text()}` ({first.key.where}) both set {gate_key.metric} of "
                    f"{gate_key.benchmark}, and neither is more specific. "
                    f"Give `{gate_key.benchmark}` one entry of its own."
                )
    return best


def _with_slice(benchmarks: list[str], part: Slice | None, key: Value, own: Mapping[str, OwnFile]) -> list[str]:
    if part is None:
        return benchmarks
    slices = {known: slices_of(known, own) for known in benchmarks}
    if found := [known for known in benchmarks if part[0] in slices[known]]:
        return found
    varied = (f"{benchmarks[0]}.{variation}" for variation in variations_on_offer(benchmarks[0]))
    if having := next((known for known in varied if part[0] in slices_of(known, own)), None):
        advice = f"Did you mean `{having}`?"
    elif fields := {name for names in slices.values() for name in names}:
        advice = f"Did you mean `{nearest(part[0], fields)}`?"
    elif plain_id(benchmarks[0]) in own:
        advice = f"Add `slices: [{part[0]}]` beside its `file`."
    else:
        advice = "It has no slices; remove the brackets."
    raise key.mistake(f"this benchmark has no slice `{part[0]}`. {advice}")
