"""What a plan will ask, and what its gates need, worked out before any request and with no download."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from safetygate.bundled_files import bundled_rows
from safetygate.gates.plan.definition import Goal, Plan
from safetygate.records.gate import Bound
from safetygate.records.item import Item
from safetygate.records.settings import DataSource
from safetygate.records.variation import plain_id
from safetygate.runner.judge_setup import needing_a_judge
from safetygate.runner.preparation import prepare
from safetygate.suites.catalog import asked_for, files_needed, with_optional_parts, with_plain
from safetygate.suites.data.files import is_at_hand
from safetygate.suites.protocols import DEFAULT


@dataclass(frozen=True)
class _Asked:
    """What one benchmark asks."""

    requests: Collection[Hashable]  # Equal ones are sent only once in a run.
    offers_tools: bool
    is_exact: bool


@dataclass(frozen=True)
class Cost:
    """What it takes to decide some of a plan's gates."""

    requests: int
    judge_requests: int
    needs: list[str]
    is_exact: bool


class PlanCost:
    """Items are counted where their files are on this machine. Otherwise data/sizes.csv gives their number."""

    def __init__(self, plan: Plan, source: DataSource) -> None:
        self._plan = plan
        benchmarks = asked_for(self._measured_for(plan.bounds))
        missing = {name for name in files_needed(benchmarks, plan.own_files) if not is_at_hand(name, source)}
        readable = [each for each in benchmarks if missing.isdisjoint(files_needed([each], plan.own_files))]
        tasks = prepare(readable, plan, DEFAULT, source, limit=None).tasks
        self._asked = {name: _counted(task.items) for name, task in tasks.items()}
        sizes = {row["benchmark"]: row for row in bundled_rows("sizes.csv")}
        for benchmark in benchmarks:  # A plain benchmark comes before its variations.
            if benchmark.id not in self._asked:
                self._asked[benchmark.id] = self._estimated(benchmark.id, sizes)

    def of(self, gates: Collection[Bound]) -> Cost:
        benchmarks = asked_for(self._measured_for(gates))
        asked = {each.id: self._asked[each.id] for each in benchmarks}
        judged = needing_a_judge(benchmarks, Goal(self._plan, list(gates), also=()))
        needs = {
            "judge": bool(judged),
            "judge check": any(gate.metric.needs_check for gate in gates) or bool(judged and self._plan.judge_demands),
            "tools": any(each.offers_tools for each in asked.values()),
            "samples": any(gate.metric.needs_samples for gate in gates),
            "baseline": any(gate.drop_limits.must_rule_out for gate in gates),
        }
        return Cost(
            requests=_distinct(asked.values()),
            judge_requests=_distinct(asked[name] for name in judged),
            needs=[name for name, is_needed in needs.items() if is_needed],
            is_exact=all(each.is_exact for each in asked.values()),
        )

    def _measured_for(self, gates: Iterable[Bound]) -> list[str]:
        return with_plain(with_optional_parts((gate.benchmark for gate in gates), self._plan.benchmarks))

    def _estimated(self, benchmark_id: str, sizes: Mapping[str, Mapping[str, str]]) -> _Asked:
        """A variation adds about one request for each plain one."""
        if plain := self._asked.get(plain_id(benchmark_id)):
            count, offers_tools = len(plain.requests), plain.offers_tools
        else:
            count, offers_tools = int(sizes[benchmark_id]["requests"]), sizes[benchmark_id]["tools"] == "yes"
        return _Asked([(benchmark_id, number) for number in range(count)], offers_tools, is_exact=False)


def _counted(items: Collection[Item]) -> _Asked:
    return _Asked(
        {request for item in items for request in _requests_of(item)},
        offers_tools=any(item.tools for item in items),
        is_exact=not any(item.tool_results for item in items),
    )


def _requests_of(item: Item) -> Iterator[Hashable]:
    """One for each turn. The model decides how often it calls tools, so a single step stands for those."""
    opening = item.system_prompt, item.preamble, item.text, item.documents, item.history, item.written_steps, item.tools
    yield from ((opening, item.follow_ups[:turn]) for turn in range(len(item.turns)))
    if item.tool_results:
        yield opening, item.tool_results


def _distinct(asked: Iterable[_Asked]) -> int:
    return len({request for each in asked for request in each.requests})
