"""The stages in their order: items, replies, outcomes, estimates, verdicts."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import date

from safetygate.benchmarks.catalog import CATALOG, with_parts
from safetygate.benchmarks.definition import Aggregate
from safetygate.endpoint.address import Address
from safetygate.endpoint.embedded import serve
from safetygate.errors import SetupError
from safetygate.gates.plan import Gate, Plan
from safetygate.gates.verdict import decide
from safetygate.metrics.scoring import combine, score
from safetygate.reading.reader import read_reply
from safetygate.reading.thinking import closes_unopened_thought
from safetygate.reports.folder import REPLIES, SERVER_LOG
from safetygate.run.asking import Replies, ask
from safetygate.run.preparation import note_scope, prepare_items
from safetygate.run.record import RunRecord
from safetygate.settings import Settings


def measure(
    record: RunRecord,
    settings: Settings,
    plan: Plan,
    gates: Sequence[Gate],
    also: Sequence[str],
    cleanup: ExitStack,
) -> Address:
    """Decide `gates`, and measure the benchmarks in `also` too. A started server lives until `cleanup` closes."""
    note_scope(record, settings, plan, gates)
    if not (settings.endpoint or settings.serve):
        raise SetupError(
            "No endpoint is given. Pass --safety-endpoint=URL for a running server, such as "
            "http://127.0.0.1:8000/v1, or --safety-serve=MODEL to start one."
        )
    benchmark_ids = with_parts([*(gate.benchmark for gate in gates), *also])
    prepare_items(record, settings, plan, benchmark_ids)
    if settings.serve:
        settings = _start_server(settings.serve, settings, cleanup)
    address = Address(settings.endpoint or "", settings.api_key)
    replies = Replies()
    try:
        ask(record, replies, settings, address, settings.out / REPLIES)
    finally:
        if record.model:
            _score(record, replies, benchmark_ids)
            for gate in gates:
                record.findings[gate.id] = decide(gate, record.results[gate.benchmark], date.today())
    return address


def _start_server(model: str, settings: Settings, cleanup: ExitStack) -> Settings:
    server = cleanup.enter_context(serve(model, settings.serve_args, settings.out / SERVER_LOG, settings.wait))
    if server.batches:
        return replace(settings, endpoint=server.url)
    # More in flight would only queue until they time out. It also lists every model in the user's cache.
    return replace(
        settings,
        endpoint=server.url,
        model=settings.model or model,
        concurrency=settings.concurrency or 2,
        timeout=settings.timeout or 900,
    )


def _score(record: RunRecord, replies: Replies, benchmark_ids: Sequence[str]) -> None:
    # One lone closing tag changes how every cut reply is read, so nothing is read until all are in.
    record.thought_opened |= any(map(closes_unopened_thought, replies.received.values()))
    is_whole = all(
        replies.request_for(item) in replies.received for each in record.item_sets.values() for item in each.items
    )
    for benchmark_id in benchmark_ids:
        benchmark = CATALOG[benchmark_id]
        if isinstance(benchmark, Aggregate):
            record.results[benchmark_id] = combine(benchmark, [record.results[part] for part in benchmark.parts])
            continue
        outcomes = [
            read_reply(item, replies.to(item), thought_opened=record.thought_opened)
            for item in record.item_sets[benchmark_id].items
        ]
        record.results[benchmark_id] = score(benchmark, outcomes, record.allowed_errors if is_whole else 0)
