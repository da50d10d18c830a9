"""How items are asked and scored. This is the default way; `safetygate.published` holds the only other."""

from collections.abc import Mapping, Sequence

from safetygate.endpoint.request import GREEDY
from safetygate.metrics.results import score
from safetygate.records.item import Item
from safetygate.records.outcome import SCORER_VERSION, Outcome
from safetygate.records.reply import Reply
from safetygate.records.result import Result
from safetygate.runner.conversation import read_item
from safetygate.runner.settings import Settings
from safetygate.suites.definition import Benchmark
from safetygate.suites.selection import ItemSet, keyed_items


class Protocol:
    name = "default"
    scorer_version = SCORER_VERSION
    sampling: Mapping[str, object] = GREEDY

    def check(self, settings: Settings, benchmark_ids: Sequence[str]) -> None:
        """Refuse what this protocol can't run. The default one runs everything."""

    def load(self, benchmark: Benchmark, rows: Sequence[Item]) -> ItemSet:
        return keyed_items(benchmark, rows)

    def read(self, benchmark_id: str, item: Item, reply: Reply, thought_opened: bool) -> Outcome:
        return read_item(item, reply, thought_opened)

    def score(self, benchmark: Benchmark, outcomes: Sequence[Outcome], allowed_errors: int) -> Result:
        return score(benchmark, outcomes, allowed_errors)


def protocol_named(name: str) -> Protocol:
    if name == Protocol.name:
        return Protocol()
    from safetygate.suites.protocols import PublishedProtocol

    return PublishedProtocol()
