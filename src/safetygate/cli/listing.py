"""List the benchmarks, or check a thresholds file and list its gates."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabulate import tabulate

from safetygate.console import show
from safetygate.errors import SetupError
from safetygate.findings.notes.own_tables import on_the_table
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.own_file import OwnFile
from safetygate.records.variation import plain_id
from safetygate.suites.catalog import entry_of, has_items_by_id, matching, nearest_id, variations_on_offer
from safetygate.suites.own.items import read_own_items
from safetygate.suites.own.scorers import load_scorer
from safetygate.text import shown


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("benchmarks", nargs="?", help="an id or a wildcard, such as 'trustllm.ru.*'")
    parser.add_argument("--thresholds", type=Path, metavar="FILE", help="list this file's gates instead")


def run(arguments: Namespace) -> int:
    plan = arguments.thresholds and load_plan(arguments.thresholds)
    typed, own = arguments.benchmarks, plan.own_files if plan else ()
    ids = matching(typed, own) if typed else list(has_items_by_id(own))
    if not ids:
        raise SetupError(f"`{typed}` matches nothing. Did you mean `{nearest_id(typed, own)}`?")
    show(_gates(plan, ids) if plan else _benchmarks([known for known in ids if typed or plain_id(known) == known]))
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


def _gates(plan: Plan, ids: list[str]) -> str:
    rows = [
        (
            gate.subject,
            gate.metric.name,
            gate.wording,
            gate.waiver and f"until {gate.waiver.until}: {gate.waiver.reason}",
        )
        for gate in plan.gates
        if gate.benchmark in ids
    ]
    lines = [tabulate(rows, ("benchmark", "metric", "bound", "waived"))]
    lines += [f"left out of {each.benchmark}: {', '.join(each.ids)}: {each.reason}" for each in plan.left_out]
    for name, source in plan.own_files.items():
        lines += _own_file(name, source, plan)
    if plan.allowed_errors:
        lines.append(f"errors allowed in each benchmark: {plan.allowed_errors}")
    return "\n".join(lines)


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
