"""What was tested, when, and under what. An auditor needs these facts long after the server is gone."""

import hashlib
import json
from collections.abc import Iterable, Iterator

from safetygate.errors import counted
from safetygate.records.run import BaselineInfo, DataInfo, RunInfo
from safetygate.records.secrets import digest_of

_MOMENT = "%Y-%m-%d %H:%M UTC"
_SHORT_HASH = 12
_SOURCES = {"pinned": "The pinned public data", "folder": "A folder of data", "starter": "The starter set"}


def provenance(run: RunInfo) -> Iterator[tuple[str, str]]:
    """Each fact under its title."""
    if run.model:
        yield "Checkpoint", run.checkpoint or "Not named. Pass --safety-checkpoint=NAME to record it."
        yield "Model", _model(run)
    again = f", and scored again {run.started:{_MOMENT}}" if run.asked != run.started else ""
    yield "Date", f"{run.asked:{_MOMENT}}{again}"
    yield "Version", f"safetygate {run.versions.safetygate}, reader {run.versions.scorer}, {run.protocol} protocol"
    if run.plan:
        yield "Plan", f"{' + '.join(run.plan.files)}, SHA-256 {run.plan.sha256}"
    elif run.thresholds:
        yield "Plan", f"The gates in {run.thresholds}, with no hash"
    if run.data:
        yield "Data", _data(run.data, run.own_files)
    if run.model:
        yield "System prompt", digest_of(run.system_prompt) or "None"  # A team may publish the summary.
        yield "Baseline", f"{_baseline(run.baseline)}, in {run.baseline.path}" if run.baseline else "None"
    for title, helper in {"Judge": run.judge, "Second reader": run.second_reader}.items():
        if helper:
            yield title, str(helper.identity)


def in_brief(run: RunInfo) -> str:
    facts = (
        f"{run.checkpoint} ({run.model})" if run.checkpoint and run.model else run.model,
        f"{run.asked:{_MOMENT}}",
        f"safetygate {run.versions.safetygate}",
        f"plan {run.plan.sha256[:_SHORT_HASH]}" if run.plan else None,
        f"against {_baseline(run.baseline)}" if run.baseline else None,
    )
    return " · ".join(filter(None, facts))


def _model(run: RunInfo) -> str:
    root = f", with the weights in {run.root}" if run.root else ""
    parent = f", an adapter on {run.parent_root or run.parent}" if run.parent else ""
    return f"{run.model}{root}{parent}"


def _baseline(baseline: BaselineInfo) -> str:
    return f"{baseline.checkpoint or baseline.model} of {baseline.started.date()}"


def _data(data: DataInfo, own: Iterable[str]) -> str:
    if not data.digests:
        return "Only the items that come with this version"
    edited = f", {len(data.edited)} of them edited" if data.edited else ""
    digest = hashlib.sha256(json.dumps(data.digests, sort_keys=True).encode()).hexdigest()
    source = _SOURCES[data.source] if data.digests.keys() - own else "Your own tables"
    return f"{source}: {counted(len(data.digests), 'file')}{edited}, digest {digest[:_SHORT_HASH]}"
