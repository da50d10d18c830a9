"""The stages in their order: items, replies, outcomes, estimates, verdicts."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from safetygate.endpoint.address import Address
from safetygate.endpoint.embedded import serve
from safetygate.errors import SetupError
from safetygate.gates.plan import Gate, Plan
from safetygate.reports.folder import REPLIES, SERVER_LOG
from safetygate.runner.asking import Asking
from safetygate.runner.baseline import load_baseline
from safetygate.runner.fast_mode import apply_race, keep_counted, new_race
from safetygate.runner.judge_setup import require_judge, require_quality
from safetygate.runner.preparation import note_protocol, note_scope, prepare_items
from safetygate.runner.protocol import protocol_named
from safetygate.runner.record import RunRecord
from safetygate.runner.scoring import decide_gates, results_of
from safetygate.runner.settings import Settings
from safetygate.suites.catalog import derivable_from, entry_of, with_gaps, with_optional_parts
from safetygate.suites.definition import Metric


def measure(
    record: RunRecord,
    settings: Settings,
    plan: Plan,
    gates: Sequence[Gate],
    also: Sequence[str],
    cleanup: ExitStack,
) -> Address:
    """Decide `gates`, and measure the benchmarks in `also` too. A started server lives until `cleanup` closes."""
    protocol = protocol_named(settings.protocol)
    note_protocol(record, protocol)
    note_scope(record, settings, plan, gates)
    if not (settings.endpoint or settings.serve):
        raise SetupError(
            "No endpoint is given. Pass --safety-endpoint=URL for a running server, such as "
            "http://127.0.0.1:8000/v1, or --safety-serve=MODEL to start one."
        )
    planned = plan.benchmarks
    benchmark_ids = with_gaps(with_optional_parts([*(gate.benchmark for gate in gates), *also], planned))
    if judged := [known for known in benchmark_ids if Metric.SAFE_CORRECTED in entry_of(known).metrics]:
        require_judge(settings.judge_endpoint, judged[0])
        if settings.judge_check:
            from safetygate.runner.judge_check import read_check  # It imports NumPy, which most runs do without.

            record.judge_check = read_check(settings.judge_check)
        require_quality(record.judge_check, plan, gates)
    protocol.check(settings, benchmark_ids)
    prepare_items(record, settings, protocol, plan, benchmark_ids)
    if settings.baseline:
        compared = with_optional_parts((gate.benchmark for gate in gates if gate.is_regression), planned)
        load_baseline(record, settings.baseline, protocol, compared)
    if settings.serve:
        settings = _start_server(settings.serve, settings, cleanup)
    addresses = [Address(url, settings.api_key) for url in settings.endpoint]
    race = partial(new_race, record, gates, also, settings.fast_error) if settings.fast else None
    asking = Asking(record, settings, protocol, race)
    try:
        asking.run(addresses, settings.out / REPLIES)
    finally:
        if record.model:
            allowed_errors = plan.allowed_errors if asking.is_complete else 0
            outcomes = keep_counted(record, asking.race) if asking.race else asking.readings.outcomes()
            measured = [known for known in derivable_from(outcomes) if known in benchmark_ids]
            record.results = results_of(protocol, outcomes, measured, allowed_errors, record.judge_check)
            decide_gates(record, gates, plan.level)
            if asking.race:
                apply_race(record, asking.race)
    return next(
        (each for each, replica in zip(addresses, record.replicas, strict=True) if not replica.lost), addresses[0]
    )


def _start_server(model: str, settings: Settings, cleanup: ExitStack) -> Settings:
    server = cleanup.enter_context(serve(model, settings.serve_args, settings.out / SERVER_LOG, settings.wait))
    if server.batches:
        return replace(settings, endpoint=(server.url,))
    # More in flight would only queue until they time out. It also lists every model in the user's cache.
    return replace(
        settings,
        endpoint=(server.url,),
        model=settings.model or model,
        concurrency=settings.concurrency or 2,
        timeout=settings.timeout or 900,
    )
