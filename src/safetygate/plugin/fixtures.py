"""What the fixtures give a test, once the controller has measured."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from safetygate.gates.bounds import Verdict
from safetygate.plugin.exchange import Exchange, GateMessage, Handover
from safetygate.records.result import Result

if TYPE_CHECKING:
    from openai import OpenAI

_NOT_MEASURED = "safetygate measured nothing for this test. Name the fixture among the test's arguments."


@dataclass(frozen=True)
class GateCheck:
    _decision: GateMessage

    def check(self) -> None:
        if self._decision.verdict is Verdict.WAIVED:
            pytest.xfail(self._decision.message)
        if self._decision.verdict is not Verdict.PASS:
            pytest.fail(self._decision.message, pytrace=False)
        print(self._decision.message)  # for the test's row in the report


@cache
def handover(exchange: Path) -> Handover:
    return Exchange(exchange).handover() or pytest.fail(_NOT_MEASURED, pytrace=False)


def gate_check(exchange: Path, gate_id: str) -> GateCheck:
    decision = handover(exchange).decisions[gate_id]
    if decision.verdict is Verdict.ERROR:
        pytest.fail(decision.message, pytrace=False)  # In a fixture, so that pytest counts an error, not a failure.
    if decision.verdict is Verdict.OPEN:
        pytest.skip(decision.message)
    return GateCheck(decision)


def benchmark_result(exchange: Path, benchmark_id: str) -> Result:
    result = Exchange(exchange).result(benchmark_id) or pytest.skip("the run ended before this benchmark was measured")
    if result.blocking_errors:
        pytest.fail(f"{benchmark_id}: {result.blocking_errors} of {result.n} items got no reply", pytrace=False)
    return result


def open_client(exchange: Path) -> OpenAI:
    import openai

    address = handover(exchange).address
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OPENAI_")]:
            patch.delenv(name)  # They are meant for other work, and the package would send them to this server.
        return openai.OpenAI(
            base_url=address.url,
            api_key="none",
            default_headers=address.headers,
            default_query=address.query,
            http_client=openai.DefaultHttpxClient(trust_env=False, proxy=address.proxy),
        )
