"""What the rest of safetygate needs of the thing that it tests."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from safetygate.records.fault import FaultKind
from safetygate.records.reply import Reply
from safetygate.records.run import ReplicaInfo
from safetygate.records.settings import Pacing, Prompting
from safetygate.targets.request import RequestForm
from safetygate.targets.served_model import ServedModel


@dataclass(frozen=True)
class Profile:
    """What a target tells of itself, once it has been reached."""

    model: ServedModel
    form: RequestForm
    trial: Reply  # to a fixed question. It shows whether the model thinks.
    address: str  # with no secret in it
    answers_as: str | None = None  # the model that its replies name


class Target(ABC):
    """A target is the thing under test.

    A run calls `check`, `start` and `open` in this order, and sends its requests while the target is open.
    """

    pacing: Pacing = Pacing()

    def check(self) -> None:  # noqa: B027
        """Raise a `SetupError` if it can't work as it was set up. This comes before any data is read."""

    def start(self) -> None:  # noqa: B027
        """Do any slow work, such as loading a model. This may change the pacing."""

    @abstractmethod
    def open(
        self, prompting: Prompting, sampling: Mapping[str, object], uses_system: bool
    ) -> AbstractAsyncContextManager[Profile]:
        """`uses_system` says that some requests will have a system prompt of their own."""

    @abstractmethod
    async def send(self, body: Mapping[str, Any], logprob_fields: Mapping[str, object]) -> Reply:
        """Answer the body of a chat request. A fault of this request alone is the reply's `error`.

        It raises `TargetDown` if no request can be answered any more.
        """

    async def check_tools(self) -> None:  # noqa: B027
        """Raise a `SetupError` if it takes no tools. This is called only if some item offers them."""

    async def logprob_fields(self) -> Mapping[str, object]:
        """The fields that make it give log-probabilities, if it can."""
        return {}

    async def confirm_model(self) -> None:  # noqa: B027
        """After the last reply, raise `ModelChanged` if another model has taken this one's place."""

    @property
    def replicas(self) -> Sequence[ReplicaInfo]:
        return ()

    def redact(self, text: str) -> str:
        """Hide the keys that it was given."""
        return text


class TargetDown(Exception):
    """The target answers no more, so the remaining requests were not sent."""

    kind = FaultKind.SERVER  # of the items that it leaves without a reply
    advice = "See the server's log. If it is only slow, raise --safety-timeout."

    def __init__(self, addresses: Sequence[str], what_happened: str) -> None:
        super().__init__(f"{' and '.join(addresses)} {what_happened}")
        self.addresses = addresses


class ModelChanged(TargetDown):
    """A server came back with another model."""

    advice = "The replies may be of two models, so they decide nothing. Keep one model on the server for a whole run."
