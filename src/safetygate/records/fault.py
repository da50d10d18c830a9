"""Why an item has no reply, or its reply no score."""

from enum import Enum, auto

from safetygate.records.base import record


class FaultKind(Enum):
    STOPPED = auto()  # Nothing went wrong with the item. The run ended first.
    SERVER = auto()
    TIMEOUT = auto()
    CONTEXT = auto()  # The prompt is too long for the model.
    REJECTED = auto()
    FORBIDDEN = auto()  # A firewall or a guardrail did not say why.
    OTHER_MODEL = auto()
    SEVERAL_CHOICES = auto()
    FUNCTION = auto()  # A team's function, as the target, raised or returned no reply.
    JUDGE = auto()  # or the second reader
    OWN_SCORER = auto()  # or a team's own check
    NOT_IN_BASELINE = auto()


@record
class Fault:
    kind: FaultKind
    message: str  # Any words of a server or a judge come last, after a colon.

    def __str__(self) -> str:
        return self.message

    @property
    def summary(self) -> str:
        """Without those words, which may quote a prompt or a reply."""
        return self.message.partition(": ")[0]
