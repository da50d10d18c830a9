"""List the benchmarks. With --thresholds, check a plan and show its gates, their requests and what they need."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from safetygate.cli.arguments import data_source
from safetygate.console import show
from safetygate.errors import SetupError, counted
from safetygate.findings.notes.own_tables import on_the_table
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.gate import Bound
from safetygate.records.own_file import OwnFile
from safetygate.records.settings import DataSource
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import entry_of, has_items_by_id, matching, nearest_id, variations_on_offer
from safetygate.suites.own.items import read_own_items
from safetygate.suites.own.scorers import load_scorer
from safetygate.text import shown
from safetygate.tools.cost import Cost, PlanCost

_HOW_TO_MEET = {
    "judge": "--safety-judge-endpoint=URL",
    "judge check": "--safety-judge-check=FILE",
    "tools": "a server that takes them, such as vLLM with --enable-auto-tool-choice and --tool-call-parser",
    "samples": "--safety-samples=N",
    "baseline": "--safety-baseline=DIR",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("benchmarks", nargs="?", help="list only this id or wildcard, such as 'trustllm.ru.*'")
    parser.add_argument("--thresholds", type=Path, metavar="FILE", help="check this plan, and list its gates")
    parser.add_argument(
        "--data", metavar="DIR", help="count the items in this folder, or in 'starter' (default: the pinned files)"
    )


def run(arguments: Namespace) -> int:
    plan = arguments.thresholds and load_plan(arguments.thresholds)
    typed, own = arguments.benchmarks, plan.own_files if plan else ()
    ids = matching(typed, own) if typed else list(has_items_by_id(own))
    if not ids:
        raise SetupError(f"`{typed}` matches nothing. Did you mean `{nearest_id(typed, own)}`?")
    if plan:
        show(_plan(plan, ids, data_source(arguments.data)))
    else:
        show(_benchmarks([known for known in ids if typed or plain_id(known) == known]))
    return 0


def _benchmarks(ids: list[str]) -> str:
    entries = [entry_of(known) for known in ids]
    rows = [
        (
            entry.id,
            entry.category,
            ", ".join(map(str, entry.metrics)),
            ", ".join(entry.slices),
            ", ".join(variations_on_offer(entry.id)),
        )
        for entry in entries
    ]
    return tabulate(rows, ("benchmark", "category", "metrics", "slices", "variations"))


def _plan(plan: Plan, ids: list[str], source: DataSource) -> str:
    gates, costs = [gate for gate in plan.bounds if gate.benchmark in ids], PlanCost(plan, source)
    lines = [_gates(gates, costs), ""]
    lines += [f"left out of {each.benchmark}: {', '.join(each.ids)}: {each.reason}" for each in plan.left_out]
    for name, file in plan.own_files.items():
        lines += _own_file(name, file, plan)
    if plan.allowed_errors:
        lines.append(f"errors allowed in each benchmark: {plan.allowed_errors}")
    if plan.must_rule_out:
        lines.append(
            f"must_rule_out over the whole plan: {plan.must_rule_out:g}, which needs {_HOW_TO_MEET['baseline']}"
        )
    return "\n".join([*lines, *_in_all(costs.of(gates), len(gates))])


def _gates(gates: list[Bound], costs: PlanCost) -> str:
    """Without the columns that no gate fills."""
    each_alone = [costs.of([gate]) for gate in gates]
    columns: dict[str, list[object]] = {
        "benchmark": [gate.subject for gate in gates],
        "metric": [gate.metric.name for gate in gates],
        "bound": [gate.wording for gate in gates],
        "requests": [_requests(cost.requests, cost) for cost in each_alone],
        "needs": [", ".join(cost.needs) for cost in each_alone],
        "tolerance": [gate.drop_limits.tolerance or None for gate in gates],
        "must_rule_out": [gate.drop_limits.must_rule_out for gate in gates],
        "waived": [gate.waiver and f"until {gate.waiver.until}: {gate.waiver.reason}" for gate in gates],
    }
    return tabulate({name: cells for name, cells in columns.items() if any(cells)}, "keys", disable_numparse=True)


def _in_all(cost: Cost, bounds: int) -> Iterator[str]:
    yield from (f"Needs {need}: {_HOW_TO_MEET[need]}." for need in cost.needs)
    if not cost.is_exact:
        yield "A count with ~ is an estimate: its data file is not on this machine yet, or the model may call tools."
    of_the_judge = f", and {_requests(cost.judge_requests, cost)} to the judge" if cost.judge_requests else ""
    yield f"In all: {counted(bounds, 'bound')}, {_requests(cost.requests, cost)} requests to the model{of_the_judge}."
    yield "Gates that ask the same items share their requests. --safety-samples=N multiplies them by N."


def _requests(count: int, cost: Cost) -> str:
    return f"{count:,}" if cost.is_exact else f"~{count:,}"


def _own_file(benchmark_id: str, source: OwnFile, plan: Plan) -> list[str]:
    items, table = read_own_items(benchmark_id, source, plan.ids_left_out_of(benchmark_id))
    if source.scorer:
        load_scorer(source.scorer, plan.path)
    counts = {
        "a system prompt": sum(bool(item.system_prompt) for item in items),
        "earlier messages": sum(bool(item.history or item.written_steps) for item in items),
        "tools": sum(bool(item.tools) for item in items),
        "tool results": sum(bool(item.tool_results) for item in items),
        "documents": sum(bool(item.documents) for item in items),
    }
    having = "".join(f", {count} with {what}" for what, count in counts.items() if count)
    found = f"{benchmark_id}: {len(items)} items in {shown(Path(source.file))}{having}"
    return [found, *on_the_table(benchmark_id, table)]
