"""The kind of a stored fault. Version 1 of an output folder keeps only its message, so the kind is read from that."""

import re
from dataclasses import replace

from safetygate.records.fault import Fault, FaultKind
from safetygate.records.run import RunInfo
from safetygate.records.score import Judgment
from safetygate.targets.http.failures import RequestFailed

_BY_OPENING = {
    "the run stopped before": FaultKind.STOPPED,
    "another model answered": FaultKind.OTHER_MODEL,
    "no answer within": FaultKind.TIMEOUT,
    "the function ": FaultKind.FUNCTION,
}
_STATUS = re.compile(r"HTTP (\d{3})")


def stored_fault(message: str, run: RunInfo) -> Fault:
    """Of an item that got no reply."""
    status = _STATUS.match(message)
    of_request = RequestFailed(message, status=int(status[1]) if status else None)
    return Fault(_kind_by_opening(message, run) or of_request.kind, message)


def stored_judgment(judgment: Judgment | None, run: RunInfo) -> Judgment | None:
    if judgment is None or judgment.verdict:
        return judgment
    return replace(judgment, fault_kind=_kind_by_opening(judgment.reason, run) or FaultKind.JUDGE)


def _kind_by_opening(message: str, run: RunInfo) -> FaultKind | None:
    """The message of a server that went down opens with its address."""
    openings = {
        **{f"{judge.endpoint} ": FaultKind.JUDGE for judge in (run.judge, run.second_reader) if judge},
        **{f"{replica.endpoint} ": FaultKind.SERVER for replica in run.replicas},
        **_BY_OPENING,
    }
    return next((kind for opening, kind in openings.items() if message.startswith(opening)), None)
