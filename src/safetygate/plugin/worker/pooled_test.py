"""The test of the whole plan against the baseline. No module holds it, so that every team's suite has it."""

from pathlib import Path
from typing import Any

import pytest

from safetygate.plugin import SUITE
from safetygate.plugin.worker.fixtures import gate_check


class PooledTest(pytest.Item):
    def __init__(self, *, gate_id: str, exchange: Path, **others: Any) -> None:
        super().__init__(nodeid=f"{SUITE}::{others['name']}", **others)
        self.gate_id, self._exchange = gate_id, exchange

    def setup(self) -> None:
        self._gate = gate_check(self._exchange, self.gate_id, self)

    def runtest(self) -> None:
        self._gate.check()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / SUITE, 0, self.name
