"""A team's policy as a run recorded it, for when its thresholds file is not at hand."""

import json
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetygate.records.base import to_document
from safetygate.records.gate import DropLimits, Regression
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.folder.recorded_plan import recorded_plan
from safetygate.tools.calibrate.thresholds_editor import ThresholdsEditor


def recorded_editor(stored: OutputFolder, folder: Path) -> ThresholdsEditor:
    run, plan, gates = stored.run, recorded_plan(stored), []
    tests = {gate.bound_id: gate for gate in plan.gates if isinstance(gate, Regression)}
    sections: dict[str, dict[str, Any]] = defaultdict(dict)
    for name, source in run.own_files.items():
        fields = to_document(replace(source, file=os.path.relpath(source.file, folder)))
        sections["benchmarks"][name] = {key: value for key, value in fields.items() if value}
    for gate in plan.bounds:
        test = tests.get(gate.id)
        gates.append(replace(gate, drop_limits=DropLimits(test.tolerance, test.must_rule_out)) if test else gate)
        if gate.waiver:
            waiver = to_document(gate.waiver) | {
                "until": str(gate.waiver.until),
                "regression": bool(test and test.waiver),
            }
            sections["waive"].setdefault(gate.subject, {})[gate.metric.name] = waiver
    for entry in run.left_out:
        sections["leave_out"].setdefault(entry.benchmark, []).append({"ids": entry.ids, "reason": entry.reason})
    if run.baseline and run.baseline.level:
        sections["regression"]["level"] = run.baseline.level
    if plan.must_rule_out:
        sections["regression"]["must_rule_out"] = plan.must_rule_out
    lines = [f"allow_errors: {run.allowed_errors}"] * bool(run.allowed_errors)
    for section, entries in sections.items():
        lines += [f"{section}:", *(f"  {_json(key)}: {_json(value)}" for key, value in entries.items())]
    editor = ThresholdsEditor(replace(plan, gates=gates, own_files=run.own_files), "version: 1", "\n".join(lines))
    for gate in gates:
        editor.set_bound(gate)
    return editor


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
