"""Reading the thresholds file once, and making from it the outline by which tests are collected."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import pytest

from safetygate.errors import SetupError, WriteError
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.regression.pooled import can_be_pooled, pooled_gate
from safetygate.plugin.controller.configuration import (
    baseline_folder,
    is_published_protocol,
    is_server_configured,
    thresholds_path,
)
from safetygate.plugin.worker.exchange import Exchange
from safetygate.plugin.worker.outline import Outline, PlannedGate, Pooling, PublishedProtocol
from safetygate.records.gate import Regression
from safetygate.suites.catalog import CATALOG, asked_for, has_items_by_id, markers_of, with_plain
from safetygate.suites.own.kinds import KINDS
from safetygate.suites.protocols import passed_over_as_published

_PLAN = pytest.StashKey[Plan]()


def plan_of(config: pytest.Config) -> Plan:
    if _PLAN not in config.stash:
        plan = load_plan(thresholds_path(config))
        config.stash[_PLAN] = plan.with_regression_tests() if baseline_folder(config, config.option) else plan
    return config.stash[_PLAN]


def share_outline(config: pytest.Config, exchange: Exchange) -> None:
    """If this fails, the workers meet the same error, at a stage at which the run can report it."""
    with suppress(WriteError, pytest.UsageError):
        exchange.put(outline_of(config))


def outline_of(config: pytest.Config) -> Outline:
    try:
        plan = plan_of(config)
    except SetupError as error:
        return replace(_without_gates(config, own=()), mistake=str(error))
    return replace(
        _without_gates(config, plan.own_files),
        gates=[
            PlannedGate(id=gate.id, benchmark=gate.benchmark, metric=gate.metric.name, origin=gate.origin)
            for gate in plan.gates
        ],
        planned_benchmarks=set(with_plain(gate.benchmark for gate in plan.gates)),
        pooling=pooling_of(plan),
        published=_published_protocol(plan) if is_published_protocol(config) else None,
    )


def _without_gates(config: pytest.Config, own: Collection[str]) -> Outline:
    known = has_items_by_id(own)
    markers = {benchmark: markers_of(benchmark) for benchmark in known}
    return Outline(
        marker_names=sorted({name for benchmark in CATALOG for name in markers[benchmark]} | {"own", *KINDS}),
        markers_by_id=markers,
        has_items_by_id=known,
        is_server_configured=is_server_configured(config),
    )


def pooling_of(plan: Plan) -> Pooling | None:
    pooled = pooled_gate(plan, plan.gates)
    if pooled is None:
        return None
    members = [gate for gate in plan.gates if isinstance(gate, Regression) and can_be_pooled(gate)]
    return Pooling(
        gate_id=pooled.id,
        sufficient_gates={gate.id for gate in plan.gates if pooled_gate(plan, [gate])},
        benchmarks_by_gate={gate.id: [part.id for part in asked_for([gate.benchmark])] for gate in members},
    )


def _published_protocol(plan: Plan) -> PublishedProtocol:
    passed_over = passed_over_as_published({gate.benchmark for gate in plan.gates})
    covered = {gate.benchmark for gate in plan.gates if passed_over_as_published({gate.benchmark, *passed_over})}
    return PublishedProtocol(covered=frozenset(covered), passed_over=frozenset(passed_over))
