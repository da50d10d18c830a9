"""What the process that collects and the process that measures tell each other.

Under xdist only workers collect and only the controller measures, and xdist has no channel between them before a
test has run. So they leave files in a private temporary folder. Without xdist one process plays both parts.
"""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetygate.atomic import write_atomically
from safetygate.endpoint.address import Address
from safetygate.errors import WriteError
from safetygate.gates.plan import Plan
from safetygate.records import Result, Verdict


@dataclass
class Selection:
    plan: Plan | None = None
    gate_tests: dict[str, str] = field(default_factory=dict)  # gate ids by test id
    own_tests: dict[str, str | None] = field(default_factory=dict)  # by test id, the benchmark that it needs
    own_tests_deselected: int = 0
    mistake: str | None = None
    set_aside: bool = False  # this run is for the team's other tests


@dataclass(frozen=True)
class GateMessage:
    verdict: Verdict
    text: str


@dataclass(frozen=True)
class Handover:
    address: Address
    model: str
    messages: dict[str, GateMessage]  # by gate id


class Exchange:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put_selection(self, selection: Selection) -> None:
        self._put("selection", selection)

    def selection(self) -> Selection | None:
        return self._get("selection")  # type: ignore[no-any-return]

    def put_handover(self, handover: Handover) -> None:
        self._put("handover", handover)

    def handover(self) -> Handover | None:
        return self._get("handover")  # type: ignore[no-any-return]

    def put_result(self, result: Result) -> None:
        self._put(result.id, result)

    def result(self, benchmark_id: str) -> Result | None:
        return self._get(benchmark_id)  # type: ignore[no-any-return]

    def _put(self, name: str, value: object) -> None:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            write_atomically(self._folder / name, [pickle.dumps(value)])
        except OSError as error:
            raise WriteError(
                f"Can't write to {self._folder.parent}: {error.strerror}. Make room, or set TMPDIR."
            ) from None

    def _get(self, name: str) -> Any:
        path = self._folder / name
        return pickle.loads(path.read_bytes()) if path.exists() else None
