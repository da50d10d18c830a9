"""The plan of a stored run, as far as its gates show it."""

from pathlib import Path
from typing import Any

from safetygate.gates.plan.definition import DEFAULT_LEVEL, Plan
from safetygate.records.gate import WHOLE_PLAN, Bound, Regression
from safetygate.runs.documents import damage_reported
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.formats import METRICS_FILE, BoundEntry, GateEntry, RegressionEntry
from safetygate.suites.catalog import entry_of


def recorded_plan(stored: OutputFolder) -> Plan:
    """The test of the whole plan is not among its gates, since it follows from them."""
    path, baseline = stored.folder / METRICS_FILE, stored.run.baseline
    tests = [each for each in stored.file.gates if isinstance(each, RegressionEntry)]
    with damage_reported(path):
        bounds = [_bound(each, path) for each in stored.file.gates if isinstance(each, BoundEntry)]
        regressions = [_regression(each, path) for each in tests if each.benchmark != WHOLE_PLAN]
    return Plan(
        path,
        [*bounds, *regressions],
        allowed_errors=stored.run.allowed_errors,
        level=(baseline and baseline.level) or DEFAULT_LEVEL,
        must_rule_out=next((each.must_rule_out for each in tests if each.benchmark == WHOLE_PLAN), None),
        source=stored.run.plan,
    )


def _bound(entry: BoundEntry, path: Path) -> Bound:
    return Bound(**_shared_fields(entry, path), bound=entry.bound, by_interval=entry.interval)


def _regression(entry: RegressionEntry, path: Path) -> Regression:
    return Regression(**_shared_fields(entry, path), tolerance=entry.tolerance, must_rule_out=entry.must_rule_out)


def _shared_fields(entry: GateEntry, path: Path) -> dict[str, Any]:
    return {
        "benchmark": entry.benchmark,
        "metric": {each.name: each for each in entry_of(entry.benchmark).metrics}[entry.metric],
        "slice": entry.part,
        "origin": str(path),
        "waiver": entry.waiver,
    }
