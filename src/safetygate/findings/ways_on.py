"""How a team can go on when a run with no baseline misses its bounds, as most first runs do."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from safetygate.findings.wording.verdicts import worst_first
from safetygate.records.decision import Verdict
from safetygate.records.run import RunLog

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
    # Of the failures, the example waives one that is no harm if it can.
    gate, folder = min(failed, key=lambda each: log.is_harmful(each.benchmark)), shlex.quote(log.folder)
    waiver = f'{{reason: "why you accept it", until: {log.run.started.date() + _WAIVER_LASTS}}}'
    first = "make a run that is not partial, and then " if log.run.partial else ""
    return WaysOn(
        f"This run had no baseline, so only its bounds tested it. If you accept the model as it is, {first}you can:",
        [
            WayOn(
                "Waive",
                "a known weakness until a date, in the thresholds file:",
                f"waive: {{{json.dumps(gate.subject, ensure_ascii=False)}: {{{gate.metric}: {waiver}}}}}",
            ),
            WayOn("Calibrate", "the bounds to this model:", f"safetygate calibrate {folder}"),
            WayOn(
                "Keep a baseline,",
                "so that later runs fail on any real drop. The bounds still apply, so waive or calibrate too:",
                f"safetygate baseline {folder} --force",
            ),
        ],
    )
