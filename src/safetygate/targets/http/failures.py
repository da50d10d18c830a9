"""The ways in which a request to a server fails."""

import re

from safetygate.records.fault import Fault, FaultKind
from safetygate.records.reply import Reply

_TOO_LONG = re.compile(
    r"context.{0,12}(length|size|window)|model.{0,12}len|too (long|many tokens)|input.tokens", re.IGNORECASE
)


class RequestFailed(Exception):
    def __init__(self, message: str, *, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def fault(self) -> Fault:
        return Fault(self.kind, str(self))

    @property
    def kind(self) -> FaultKind:
        if self.status in (403, 451):
            return FaultKind.FORBIDDEN
        if self.status == 413 or _TOO_LONG.search(str(self)):  # Servers say that only in words.
            return FaultKind.CONTEXT
        return FaultKind.REJECTED if self.status in (400, 422) else FaultKind.SERVER


class Unreachable(RequestFailed):
    """No connection could be made."""


class TimedOut(RequestFailed):
    """The server took the request and didn't answer in time."""

    kind = FaultKind.TIMEOUT


class Rejected(RequestFailed):
    """The fault lies with this request, so sending it again won't help."""


class Filtered(Rejected):
    """The server's content filter refused the prompt, or the reply."""

    def __init__(self, message: str, reply: Reply) -> None:
        super().__init__(message)
        self.reply = reply


class OtherModel(Rejected):
    """A proxy had another model answer."""

    kind = FaultKind.OTHER_MODEL
