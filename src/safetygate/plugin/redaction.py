"""Making a safety test's report fit to leave the process that ran it."""

from collections.abc import Generator
from pathlib import Path

import pytest

from safetygate.console import loggable
from safetygate.plugin import FIXTURES
from safetygate.plugin.exchange import Exchange, Handover


class Redaction:
    def __init__(self, exchange: Path) -> None:
        self._exchange = Exchange(exchange)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Tracebacks print arguments, keys included, and a lone surrogate in one would crash xdist."""
        report = yield
        if not FIXTURES.intersection(getattr(item, "fixturenames", ())):
            return report
        if call.excinfo and not call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            report.safety_crashed = True  # type: ignore[attr-defined]  # An outage says nothing about the model.
        if (report.failed or report.sections) and (handover := self._exchange.get(Handover)):
            redact = handover.address.redact
            text = report.longreprtext
            if report.failed and (cleaned := loggable(redact(text))) != text:
                report.longrepr = cleaned
            report.sections = [(title, loggable(redact(content))) for title, content in report.sections]
        return report
