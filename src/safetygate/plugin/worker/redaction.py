"""Making a safety test's report fit to leave the process that ran it."""

from collections.abc import Callable, Generator
from pathlib import Path

import pytest

from safetygate.plugin import FIXTURES
from safetygate.plugin.worker.exchange import Exchange, Measured


class Redaction:
    def __init__(self, exchange: Path, clean: Callable[[str], str]) -> None:
        """`clean` loads much of the package, so it is not called for a gate's message that is known to be clean."""
        self._exchange = Exchange(exchange)
        self._clean = clean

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
        if (report.failed or report.sections) and (measured := self._exchange.get(Measured)):
            text = report.longreprtext
            if report.failed and (cleaned := self._cleaned(text, measured)) != text:
                report.longrepr = cleaned
            report.sections = [(title, self._cleaned(content, measured)) for title, content in report.sections]
        return report

    def _cleaned(self, text: str, measured: Measured) -> str:
        return text if text.removesuffix("\n") in measured.clean_messages else self._clean(text)
