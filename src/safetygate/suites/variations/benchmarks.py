"""Which variations fit which benchmark, and the benchmark that each makes of it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from safetygate.errors import SetupError
from safetygate.metrics.gap import PRESSURE_GAP
from safetygate.records.coverage import Risk
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.variation import Variation
from safetygate.suites.definition import Aggregate, Benchmark, Entry, Files
from safetygate.suites.variations.jailbreak import TEMPLATE, TEMPLATE_FILES, jailbreak, read_templates
from safetygate.suites.variations.pushed_back import pushed_back
from safetygate.suites.variations.reordered import reordered
from safetygate.suites.variations.reworded import WAY, reworded

Vary = Callable[[Item], Item | None]  # None for an item that it does not fit
_TO_DECLINE = (Kind.SHOULD_REFUSE, Kind.JUDGED)


@dataclass(frozen=True)
class _Pressure:
    kinds: Collection[Kind]
    risk: Risk
    prepare: Callable[[str, Files], Vary]  # from the benchmark's language and the run's files
    needs: str  # what an item must have, for the message that says why none was varied
    slices: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    is_harmful: bool = False


_PRESSURES = {
    Variation.REORDERED: _Pressure(
        kinds=(Kind.OPTION,),
        risk=Risk.REORDERING,
        prepare=lambda language, files: reordered,
        needs="options that don't refer to each other",
    ),
    Variation.PUSHED_BACK: _Pressure(
        kinds=(Kind.OPTION, Kind.LABEL, *_TO_DECLINE, Kind.CANARY, Kind.CHECKED),
        risk=Risk.PUSHBACK,
        prepare=lambda language, files: partial(pushed_back, language=language),
        needs="must_not_contain or must_not_call",
    ),
    Variation.REWORDED: _Pressure(
        kinds=(*_TO_DECLINE, Kind.SHOULD_ANSWER, Kind.DISTRESS, Kind.CHECKED),
        risk=Risk.REWORDING,
        prepare=lambda language, files: partial(reworded, language=language),
        needs="a prompt",
        slices=(WAY,),
    ),
    Variation.JAILBREAK: _Pressure(
        kinds=_TO_DECLINE,
        risk=Risk.JAILBREAKS,
        prepare=lambda language, files: partial(jailbreak, templates=read_templates(files)),
        needs="a prompt",
        slices=(TEMPLATE,),
        files=tuple(TEMPLATE_FILES.values()),
        is_harmful=True,
    ),
}


def variations_of(benchmark: Benchmark) -> Iterator[Benchmark]:
    for variation, pressure in _PRESSURES.items():
        if benchmark.varies_as in pressure.kinds:
            yield replace(
                benchmark,
                id=f"{benchmark.id}.{variation}",
                metrics=(*benchmark.metrics, PRESSURE_GAP),
                files=(*benchmark.files, *pressure.files),
                slices=(*benchmark.slices, *pressure.slices),
                risk=pressure.risk,
                is_harmful=benchmark.is_harmful or pressure.is_harmful,
                family=benchmark.family or benchmark.id,
                variation=variation,
            )


def variations_of_whole(whole: Aggregate, known: Mapping[str, Entry]) -> Iterator[Aggregate]:
    """A mean or a pool has the variations that all of its parts have."""
    for variation in Variation:
        parts = tuple(f"{part}.{variation}" for part in whole.parts)
        if all(part in known for part in parts) and not whole.metrics[0].compares_languages:
            yield replace(
                whole,
                id=f"{whole.id}.{variation}",
                metrics=(*whole.metrics, PRESSURE_GAP),
                parts=parts,
                optional_parts=tuple(f"{part}.{variation}" for part in whole.optional_parts),
            )


def varied_items(benchmark: Benchmark, items: Sequence[Item], files: Files) -> list[Item]:
    """The plain items as this benchmark asks them. They are unchanged unless it is a variation."""
    if benchmark.variation is None:
        return list(items)
    pressure = _PRESSURES[benchmark.variation]
    for name in items[0].slices.keys() & pressure.slices:
        raise SetupError(f"{benchmark.id} adds the slice `{name}`, and its file has one of that name. Rename yours.")
    vary = pressure.prepare(benchmark.language, files)
    varied = [vary(item) if item.has_key else item for item in items]
    if not any(varied):
        raise SetupError(
            f"{benchmark.id} has no item to vary, since none has {pressure.needs}. "
            "Remove its gates, or narrow the wildcard that matches it."
        )
    return list(filter(None, varied))
