"""What the process that collects and the process that measures tell each other.

Under xdist only workers collect and only the controller measures, and xdist has no channel between them before a
test has run. So they leave files in a private temporary folder. Without xdist one process plays both parts.
"""

import pickle
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pytest

from safetygate.atomic import write_atomically
from safetygate.errors import WriteError

T = TypeVar("T")


@dataclass
class Selection:
    gate_tests: dict[str, str] = field(default_factory=dict)  # gate ids by test id
    own_tests: dict[str, str | None] = field(default_factory=dict)  # by test id, the benchmark that it needs
    deselected: int = 0  # how many of the team's own tests
    uncollected: Sequence[Path] = ()  # modules that may hold the team's own tests
    mistake: str | None = None
    set_aside: bool = False  # this run is for the team's other tests


@dataclass(frozen=True)
class GateCheck:
    """What the `safety_gate` fixture gives."""

    verdict: str  # as in metrics.json
    message: str
    properties: Sequence[tuple[str, object]] = ()  # for JUnit, which holds no message of a test that passed

    def check(self) -> None:
        if self.verdict == "waived":
            pytest.xfail(self.message)
        if self.verdict != "pass":
            pytest.fail(self.message, pytrace=False)
        print(self.message)  # for the test's row in the report


@dataclass(frozen=True)
class Measured:
    """What the controller has found, for the fixtures to give."""

    model: str
    gates: dict[str, GateCheck]  # by gate id
    clean_messages: Collection[str]  # those of the gates' messages that redaction would leave as they are


@dataclass(frozen=True)
class Exchange:
    """It holds one value of each type, or one for each name."""

    folder: Path

    def put(self, value: object, name: str = "") -> None:
        try:
            self.folder.mkdir(mode=0o700, exist_ok=True)
            write_atomically(self.folder / f"{type(value).__name__}{name}", [pickle.dumps(value)])
        except OSError as error:
            raise WriteError(
                f"Can't write to {self.folder.parent}: {error.strerror}. Make room, or set TMPDIR."
            ) from None

    def get(self, cls: type[T], name: str = "") -> T | None:
        path = self.folder / f"{cls.__name__}{name}"
        return pickle.loads(path.read_bytes()) if path.exists() else None
