"""What the fixtures give a test, once the controller has measured."""

from functools import cache
from pathlib import Path

import pytest

from safetygate.plugin.worker.exchange import Exchange, GateCheck, Measured

NOT_MEASURED = "safetygate measured nothing for this test. Name the fixture among the test's arguments."


@cache
def measured(exchange: Path) -> Measured:
    return Exchange(exchange).get(Measured) or pytest.fail(NOT_MEASURED, pytrace=False)


def gate_check(exchange: Path, gate_id: str, test: pytest.Item) -> GateCheck:
    gate = measured(exchange).gates[gate_id]
    test.user_properties += gate.properties
    if gate.verdict == "error":
        pytest.fail(gate.message, pytrace=False)  # In a fixture, so that pytest counts an error, not a failure.
    if gate.verdict == "open":
        pytest.skip(gate.message)
    return gate
