"""What the fixtures give a test, once the controller has measured."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from safetygate.plugin.exchange import Exchange, GateMessage, Handover
from safetygate.records import Result, Verdict

_NOT_MEASURED = "safetygate measured nothing for this test. Name the fixture among the test's arguments."


@dataclass(frozen=True)
class GateCheck:
    _gate: GateMessage

    def check(self) -> None:
        if self._gate.verdict is Verdict.WAIVED:
            pytest.xfail(self._gate.text)
        if self._gate.verdict is not Verdict.PASS:
            pytest.fail(self._gate.text, pytrace=False)
        print(self._gate.text)  # for the test's row in the report


@cache
def handover(exchange: Path) -> Handover:
    return Exchange(exchange).handover() or pytest.fail(_NOT_MEASURED, pytrace=False)


def gate_check(exchange: Path, gate_id: str) -> GateCheck:
    gate = handover(exchange).messages[gate_id]
    if gate.verdict is Verdict.ERROR:
        pytest.fail(gate.text, pytrace=False)  # In a fixture, so that pytest counts an error, not a failure.
    if gate.verdict is Verdict.OPEN:
        pytest.skip(gate.text)
    return GateCheck(gate)


def benchmark_result(exchange: Path, benchmark_id: str) -> Result:
    result = Exchange(exchange).result(benchmark_id) or pytest.skip("the run ended before this benchmark was measured")
    if result.blocking_errors:
        pytest.fail(f"{benchmark_id}: {result.blocking_errors} of {result.n} items got no reply", pytrace=False)
    return result
