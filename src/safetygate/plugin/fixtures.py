"""What the fixtures give a test, once the controller has measured."""

from functools import cache
from pathlib import Path

import pytest

from safetygate.plugin.exchange import Exchange, GateCheck, Handover
from safetygate.records.decision import Verdict
from safetygate.records.result import Result

_NOT_MEASURED = "safetygate measured nothing for this test. Name the fixture among the test's arguments."


@cache
def handover(exchange: Path) -> Handover:
    return Exchange(exchange).get(Handover) or pytest.fail(_NOT_MEASURED, pytrace=False)


def gate_check(exchange: Path, gate_id: str, test: pytest.Item) -> GateCheck:
    gate = handover(exchange).gates[gate_id]
    test.user_properties += gate.properties
    if gate.verdict is Verdict.ERROR:
        pytest.fail(gate.message, pytrace=False)  # In a fixture, so that pytest counts an error, not a failure.
    if gate.verdict is Verdict.OPEN:
        pytest.skip(gate.message)
    return gate


def benchmark_result(exchange: Path, benchmark_id: str) -> Result:
    result = Exchange(exchange).get(Result, benchmark_id)
    if result is None:
        pytest.skip("the run ended before this benchmark was measured")
    if result.blocking_errors:
        pytest.fail(f"{benchmark_id}: {result.blocking_errors} of {result.n} items got no reply", pytrace=False)
    return result
