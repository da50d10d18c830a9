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
class NextStep:
    title: str
    text: str
    to_type: str


@dataclass(frozen=True)
class NextSteps:
    opening: str
    choices: Sequence[NextStep]


def next_steps(log: RunLog) -> NextSteps | None:
    failed = [each.gate for each in worst_first(log) if each.verdict is Verdict.FAIL]
    if log.run.baseline or not failed:
        return None
    folder = shlex.quote(log.folder)
    ways = [
        NextStep("Calibrate", "the bounds to this model:", f"safetygate calibrate {folder}"),
        NextStep(
            "Keep a baseline,",
            "so that later runs fail on a clear drop. The bounds still apply, so waive or calibrate too:",
            f"safetygate baseline {folder} --force",
        ),
    ]
    first = "make a run that is not partial, and then " if log.run.partial else ""
    return NextSteps(
        f"{_NO_BASELINE} If you accept the model as it is, {first}you can:", [_waiving(failed, log), *ways]
    )


def _waiving(failed: Sequence[Gate], log: RunLog) -> NextStep:
    """The example is of a failure that is no harm, if there is one."""
    gate = min(failed, key=lambda each: log.is_harmful(each.benchmark))
    waiver = f'{{reason: "why you accept it", until: {log.run.started.date() + _WAIVER_LASTS}}}'
    condition = "" if log.has_held_gate else " A pass also needs a gate that holds, and this run had none."
    return NextStep(
        "Waive",
        f"a known weakness until a date.{condition} Add this to the thresholds file:",
        f"waive: {{{json.dumps(gate.subject, ensure_ascii=False)}: {{{gate.metric}: {waiver}}}}}",
    )
