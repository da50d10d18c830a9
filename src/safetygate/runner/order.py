"""The order in which a full run asks its items."""

from collections.abc import Iterator, Mapping, Sequence

from safetygate.records.item import Item

Place = tuple[str, int]  # a benchmark, and a position among its items


def best_order(items: Mapping[str, Sequence[Item]]) -> Iterator[Place]:
    """Open questions first, so that no long reply is left for last; like prompts together, for the prefix cache."""
    for name, group in sorted(items.items(), key=lambda pair: bool(pair[1][0].options)):
        for _, place in sorted((item.text, place) for place, item in enumerate(group)):
            yield name, place
