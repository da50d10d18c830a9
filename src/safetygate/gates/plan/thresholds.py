"""Reading a thresholds file, and those that it extends, into a plan. Every entry is checked, winning or not."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from safetygate.bundled_files import ROOT
from safetygate.errors import SetupError
from safetygate.gates.plan.definition import DEFAULT_LEVEL, JudgeDemand, Plan
from safetygate.gates.plan.keys import (
    GateKey,
    MetricEntry,
    benchmarks_named,
    metric_entries_in,
    winners,
    with_named_values,
)
from safetygate.gates.plan.own_files import own_files_in
from safetygate.gates.plan.typed_yaml import Value, read_yaml
from safetygate.records.gate import Bound, DropLimits, LeftOut, Waiver
from safetygate.records.own_file import OwnFile
from safetygate.records.run import PlanInfo
from safetygate.suites.catalog import asked_for, entry_of, known_ids
from safetygate.text import shown

FORMAT_VERSION = 1
SECTIONS = ("version", "extends", "benchmarks", "gates", "waive", "leave_out", "allow_errors", "regression", "judge")
BOUND_FIELDS = ("min", "max", "interval", "tolerance", "must_rule_out")
_BOUND = "{min: 0.85}"
_WAIVER = '{reason: "why", until: 2027-03-31}'
_LEFT_OUT = '{ids: [7, 11], reason: "why"}'

Sections = dict[str, Value]


def default_thresholds() -> Path:
    """For a command that is given no file: the one in this folder, or else the shipped one."""
    own = Path("thresholds.yaml")
    return own if own.exists() else ROOT / own


def load_plan(path: Path) -> Plan:
    files: dict[Path, Path] = {}
    layers = _layers(path, (), files)
    own = {
        name: file
        for layer in layers
        if "benchmarks" in layer
        for name, file in own_files_in(layer["benchmarks"]).items()
    }
    bounds = _metric_entries(layers, "gates", _BOUND, own)
    waivers = _metric_entries(layers, "waive", _WAIVER, own)
    sliced = dict.fromkeys(key for entry in (*bounds, *waivers) for key in entry.gate_keys if key.slice)
    bounds, waivers = with_named_values(bounds, sliced), with_named_values(waivers, sliced)
    for entry in bounds:
        _bound(entry, entry.gate_keys[0], tolerance=0)
    gated = winners(bounds)
    for entry in waivers:
        _waiver(entry)
        if not any(gate_key in gated for gate_key in entry.gate_keys):
            raise entry.body.mistake(
                f"`{entry.key.text()}` has no {entry.gate_keys[0].metric} gate to waive. Remove this waiver."
            )
    if not gated:
        raise SetupError(f"{shown(path)}:1: the file sets no bound. Add one under `gates:`.")

    waived = {gate_key: _waiver(entry) for gate_key, entry in winners(waivers).items()}
    level, tolerance, must_rule_out = _regression(layers)
    gates = [
        replace(_bound(gated[gate_key], gate_key, tolerance), waiver=waived.get(gate_key))
        for gate_key in sorted(gated, key=_catalog_order)
    ]
    left_out = [entry for layer in layers if "leave_out" in layer for entry in _left_out(layer["leave_out"], own)]
    allowances = [layer["allow_errors"].count() for layer in layers if "allow_errors" in layer]
    allowed_errors = allowances[-1] if allowances else 0
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
    return Plan(
        path=path,
        gates=gates,
        left_out=left_out,
        allowed_errors=allowed_errors,
        level=level,
        judge_demands=_judge_demands(layers),
        own_files=own,
        must_rule_out=must_rule_out,
        tolerance=tolerance,
        source=PlanInfo(digest, list(map(shown, files.values()))),
    )


def _layers(path: Path, extending: tuple[Path, ...], seen: dict[Path, Path]) -> list[Sections]:
    """The sections of each file, the extended ones first. A file that is reached twice counts once."""
    seen[path.resolve()] = path
    document = read_yaml(path, shown(path))
    _check_version(document)
    fields = document.fields(SECTIONS, "gates:")
    sections = {name: value for name, value in fields.items() if not value.is_empty}
    layers = []
    chain = (*extending, path.resolve())
    for name in sections["extends"].items() if "extends" in sections else ():
        base = path.parent / name.text().replace("\\", "/")
        if not base.is_file():
            raise name.mistake(f"there is no file {shown(base)}. The path starts from this file's folder.")
        if base.resolve() in chain:
            raise name.mistake(f"{name.text()} leads back to this file. Remove one `extends`.")
        if base.resolve() not in seen:
            layers += _layers(base, chain, seen)
    return [*layers, sections]


def _check_version(document: Value) -> None:
    entries = document.entries("version: 1")
    version = next((entry.value for entry in entries if entry.key.text().lower() == "version"), None)
    if version is None:
        document.fields(SECTIONS, "gates:")  # A misspelled key makes the better message.
        raise document.mistake(f"the file has no version. Add `version: {FORMAT_VERSION}` at the top.")
    if version.count() != FORMAT_VERSION:
        raise version.mistake(
            f"this safetygate reads `version: {FORMAT_VERSION}`, not {version.text()}. Correct it, or upgrade."
        )


def _metric_entries(
    layers: list[Sections], section: str, example: str, own: Mapping[str, OwnFile]
) -> list[MetricEntry]:
    return [
        entry
        for number, layer in enumerate(layers)
        if section in layer
        for entry in metric_entries_in(layer[section], number, example, own)
    ]


def _bound(entry: MetricEntry, gate_key: GateKey, tolerance: float) -> Bound:
    metric, body, least = gate_key.metric, entry.body, gate_key.metric.lowest
    if body.is_scalar and not body.is_empty and ":" not in body.text():
        raise body.mistake(f"say which way the bound goes: `{metric}: {{{metric.direction}: {body.fraction(least)}}}`.")
    example = f"{metric}: {{{metric.direction}: 0.5}}"
    fields = body.fields(BOUND_FIELDS, example)
    wrong = "max" if metric.higher_is_better else "min"
    if wrong in fields:
        raise fields[wrong].mistake(
            f"the direction is wrong: {'higher' if metric.higher_is_better else 'lower'} is better for {metric}, "
            f"so it takes `{metric.direction}`, not `{wrong}`."
        )
    if metric.direction not in fields:
        raise body.mistake(f"{metric} has no bound. Write it as `{example}`.")
    return Bound(
        gate_key.benchmark,
        metric,
        slice=gate_key.slice,
        bound=fields[metric.direction].fraction(least),
        by_interval="interval" in fields and fields["interval"].switch(),
        origin=body.where,
        drop_limits=DropLimits(
            tolerance=fields["tolerance"].fraction() if "tolerance" in fields else tolerance,
            must_rule_out=_drop(fields["must_rule_out"]) if "must_rule_out" in fields else None,
        ),
    )


def _drop(value: Value) -> float:
    if not 0 < value.fraction() < 1:
        raise value.mistake("`must_rule_out` is a drop above 0 and below 1, such as 0.01 for one point.")
    return value.fraction()


def _regression(layers: list[Sections]) -> tuple[float, float, float | None]:
    """The level, the tolerance of gates that set none, and the drop to rule out over the whole plan."""
    level, tolerance, must_rule_out = DEFAULT_LEVEL, 0.0, None
    for section in (layer["regression"] for layer in layers if "regression" in layer):
        fields = section.fields(("level", "tolerance", "must_rule_out"), "regression: {level: 0.05, tolerance: 0.01}")
        level = fields["level"].fraction() if "level" in fields else level
        tolerance = fields["tolerance"].fraction() if "tolerance" in fields else tolerance
        must_rule_out = _drop(fields["must_rule_out"]) if "must_rule_out" in fields else must_rule_out
        if not 0.001 <= level <= 0.5:
            raise fields["level"].mistake("the level is the chance of a false alarm, from 0.001 to 0.5, such as 0.05.")
    return level, tolerance, must_rule_out


def _judge_demands(layers: list[Sections]) -> list[JudgeDemand]:
    demands = {}
    for section in (layer["judge"] for layer in layers if "judge" in layer):
        for measure, body in section.fields(("sensitivity", "specificity", "kappa"), f"kappa: {_BOUND}").items():
            fields = _required(body, ("min",), f"{measure}: {_BOUND}", optional=("interval",))
            by_interval = "interval" in fields and fields["interval"].switch()
            demands[measure] = JudgeDemand(measure, fields["min"].fraction(), by_interval, body.where)
    return list(demands.values())


def _waiver(entry: MetricEntry) -> Waiver:
    fields = _required(entry.body, ("reason", "until"), _WAIVER, optional=("regression", "approved_by"))
    approvers = fields["approved_by"].items() if "approved_by" in fields else ()
    return Waiver(
        reason=fields["reason"].text(),
        until=fields["until"].day(),
        covers_regression="regression" in fields and fields["regression"].switch(),
        origin=entry.body.where,
        approved_by=", ".join(name.text() for name in approvers) or None,
    )


def _left_out(section: Value, own: Collection[str]) -> Iterator[LeftOut]:
    for entry in section.entries(f"trustllm.ru.aware_em: {_LEFT_OUT}"):
        named = benchmarks_named(entry.key, entry.key.text(), own)
        for group in entry.value.items():
            fields = _required(group, ("ids", "reason"), _LEFT_OUT)
            ids = tuple(dict.fromkeys(value.text() for value in fields["ids"].items()))
            for benchmark in asked_for(named):
                yield LeftOut(benchmark.id, ids, fields["reason"].text(), group.where)


def _required(body: Value, names: tuple[str, ...], example: str, optional: tuple[str, ...] = ()) -> dict[str, Value]:
    fields = body.fields(names + optional, example)
    for name in names:
        if name not in fields:
            raise body.mistake(f"`{name}` is missing. Write it as `{example}`.")
    return fields


def _catalog_order(gate_key: GateKey) -> tuple[object, ...]:
    metrics = entry_of(gate_key.benchmark).metrics
    return (
        known_ids([gate_key.benchmark]).index(gate_key.benchmark),
        gate_key.benchmark,
        gate_key.slice or (),
        metrics.index(gate_key.metric),
    )
