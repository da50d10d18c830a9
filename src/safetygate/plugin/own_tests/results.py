"""The result that the `safety_result` fixture gives."""

from pathlib import Path

import pytest

from safetygate.plugin.worker.exchange import Exchange
from safetygate.records.result import Result


def benchmark_result(exchange: Path, benchmark_id: str) -> Result:
    result = Exchange(exchange).get(Result, benchmark_id)
    if result is None:
        pytest.skip("the run ended before this benchmark was measured")
    if result.blocking_errors:
        pytest.fail(f"{benchmark_id}: {result.blocking_errors} of {result.n} items got no reply", pytrace=False)
    return result
