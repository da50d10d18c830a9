"""The groups of items that the page links to, each under the name that its address has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from safetygate.findings.analysis import Analysis
from safetygate.records.gate import subject_of
from safetygate.records.item import ItemKey
from safetygate.records.result import Result


@dataclass(frozen=True)
class ItemSet:
    name: str
    title: str
    keys: Sequence[ItemKey]


def behind_failures(analysis: Analysis) -> list[ItemSet]:
    sets = [
        ItemSet(f"finding-{number}", finding.text, [case.key for case in finding.cases])
        for number, finding in enumerate(analysis.findings, 1)
    ]
    sets += [ItemSet(gate, gate, [case.key for case in each.behind]) for gate, each in analysis.diagnoses.items()]
    return [each for each in sets if each.keys]


def unsure_sets(analysis: Analysis) -> list[ItemSet]:
    """One for each count of unsure readings on the page: of a gate, a benchmark or a slice."""
    keys = {gate: sorted(each.decision.unsure_items, key=str) for gate, each in analysis.diagnoses.items()}
    for result in analysis.log.results.values():
        keys |= {name: [each.item.key for each in part.outcomes if each.is_unsure] for name, part in _parts(result)}
    return [ItemSet(unsure_in(name), f"unsure readings of {name}", each) for name, each in keys.items() if each]


def unsure_in(name: str) -> str:
    return f"unsure:{name}"


def _parts(result: Result) -> Iterator[tuple[str, Result]]:
    yield result.id, result
    for name, parts in result.slices.items():
        yield from ((subject_of(result.id, (name, value)), part) for value, part in parts.items())
