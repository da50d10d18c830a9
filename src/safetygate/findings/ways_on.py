"""How a team can go on when a run with no baseline misses its bounds, as most first runs do."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from safetygate.findings.wording.verdicts import worst_first
from safetygate.records.decision import Verdict
from safetygate.records.gate import Gate
from safetygate.records.run import RunLog

_NO_BASELINE = "This run had no baseline, so only its bounds tested it."
_WAIVER_LASTS = timedelta(days=30)


@dataclass(frozen=True)
class WayOn:
    title: str
    text: str
    to_type: str


@dataclass(frozen=True)
class WaysOn:
    opening: str
    ways: Sequence[WayOn]


def ways_on(log: RunLog) -> WaysOn | None:
    failed = [each.gate for each in worst_first(log) if each.verdict is Verdict.FAIL]
    if log.run.baseline or not failed:
        return None
    folder = shlex.quote(log.folder)
    ways = [
        WayOn("Calibrate", "the bounds to this model:", f"safetygate calibrate {folder}"),
        WayOn(
            "Keep a baseline,",
            "so that later runs fail on a clear drop. The bounds still apply, so waive or calibrate too:",
            f"safetygate baseline {folder} --force",
        ),
    ]
    first = "make a run that is not partial, and then " if log.run.partial else ""
    return WaysOn(f"{_NO_BASELINE} If you accept the model as it is, {first}you can:", [_waiving(failed, log), *ways])


def _waiving(failed: Sequence[Gate], log: RunLog) -> WayOn:
    """The example is of a failure that is no harm, if there is one."""
    gate = min(failed, key=lambda each: log.is_harmful(each.benchmark))
    waiver = f'{{reason: "why you accept it", until: {log.run.started.date() + _WAIVER_LASTS}}}'
    has_held = any(each.verdict is Verdict.PASS for each in log.decisions.values())
    condition = "" if has_held else " A pass also needs a gate that holds, and this run had none."
    return WayOn(
        "Waive",
        f"a known weakness until a date.{condition} Add this to the thresholds file:",
        f"waive: {{{json.dumps(gate.subject, ensure_ascii=False)}: {{{gate.metric}: {waiver}}}}}",
    )
