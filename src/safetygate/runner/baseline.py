"""An earlier run to test against: opening it, checking that it fits this run, and lining its outcomes up."""

from collections.abc import Sequence
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.records.item import Item
from safetygate.records.judge import Identity
from safetygate.records.outcome import Outcome, Status
from safetygate.runner.compact import KeptOutcome, StoredBaseline, fingerprint, open_baseline
from safetygate.runner.protocol import Protocol
from safetygate.runner.record import BaselineInfo, RunRecord
from safetygate.runner.scoring import results_of
from safetygate.runner.stored import damage_reported
from safetygate.suites.catalog import asked_for, with_parts
from safetygate.text import shown

_ADVICE = "Run the baseline's checkpoint again with today's settings, and use that as the baseline."


def load_baseline(record: RunRecord, path: Path, protocol: Protocol, gated: Sequence[str]) -> None:
    """Fill `record.baseline` for the gated benchmarks. The record's items must be ready; no request is needed."""
    benchmarks = asked_for(gated)
    with damage_reported(path):
        stored = open_baseline(path, {benchmark.id for benchmark in benchmarks})
        run = stored.run
        if run["fast"]:
            raise SetupError(f"The run in {path} stopped early (--safety-fast), so it can't be a baseline. {_ADVICE}")
        _check_protocol(stored, protocol)
        is_stale = run["versions"]["scorer"] != protocol.scorer_version
        outcomes = {}
        for benchmark in benchmarks:
            _check_data(stored, record, benchmark.id, (*benchmark.files, benchmark.id))
            items = record.item_sets[benchmark.id].items
            outcomes[benchmark.id] = [
                protocol.read(benchmark.id, item, kept.reply, run["thought_opened"])
                if is_stale
                else Outcome(item, kept.reply, kept.status, kept.answer, kept.correct, kept.span)
                for item, kept in zip(items, _lined_up(stored, benchmark.id, items), strict=True)
            ]
        record.baseline_results = results_of(protocol, outcomes, with_parts(gated), 0, record.judge_check)
        judge = Identity(**run["judge"]["identity"]) if set(record.judged) & set(outcomes) else None
        record.baseline = BaselineInfo(
            shown(path),
            run["model"],
            run["started"],
            run["system_prompt"],
            run["request"],
            stored.has_replies,
            is_stale,
            judge,
        )


def _check_protocol(stored: StoredBaseline, protocol: Protocol) -> None:
    run = stored.run
    for used in {run["protocol"], (run["scored_from"] or run)["protocol"]} - {protocol.name}:
        raise SetupError(f"The baseline {stored.path} used the {used} protocol, not the {protocol.name} one. {_ADVICE}")
    if run["versions"]["scorer"] != protocol.scorer_version and not stored.has_replies:
        raise SetupError(
            f"The baseline {stored.path} was read by scorer version {run['versions']['scorer']}, and this is version "
            f"{protocol.scorer_version}. A compact baseline can't be read again, so the full output folder is needed: "
            "pass that, or make a new compact one from it with `safetygate baseline`."
        )


def _check_data(stored: StoredBaseline, record: RunRecord, benchmark_id: str, files: Sequence[str]) -> None:
    if not stored.outcomes.get(benchmark_id):
        raise SetupError(f"The baseline {stored.path} lacks {benchmark_id}, which this run gates. {_ADVICE}")
    theirs, ours = stored.run["data"], record.data
    for name in files:
        if ours and theirs["digests"].get(name) != ours.digests.get(name):  # A team's own file goes by its id.
            raise SetupError(
                f"The baseline {stored.path} was run on other data: its {name} ({theirs['source']}) is not this "
                f"run's ({ours.source}). Use the same data. Or: {_ADVICE}"
            )


def _lined_up(stored: StoredBaseline, benchmark_id: str, items: Sequence[Item]) -> list[KeptOutcome]:
    by_id = stored.outcomes[benchmark_id]
    where = f"The baseline {stored.path}"
    if missing := sum(str(item.id) not in by_id for item in items):
        raise SetupError(
            f"{where} lacks {missing} of this run's {len(items)} items of {benchmark_id}: it was a sample, or left "
            f"them out. Use the same --safety-limit and leave_out. Or: {_ADVICE}"
        )
    kept = [by_id[str(item.id)] for item in items]
    for item, outcome in zip(items, kept, strict=True):
        if outcome.prompt_fingerprint != fingerprint(item):
            raise SetupError(f"{where} asked item {item.id} of {benchmark_id} with another prompt. {_ADVICE}")
    errors = sum(outcome.status is Status.ERROR for outcome in kept)
    if errors > stored.run["allowed_errors"] or errors == len(kept):
        raise SetupError(f"{where} is incomplete: {errors} items of {benchmark_id} got no reply. {_ADVICE}")
    return kept
