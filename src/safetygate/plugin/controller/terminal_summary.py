"""The end of pytest's output: the findings, in place of a long message for each of many failed gates."""

from collections.abc import Callable, Generator
from copy import copy

import pytest

from safetygate.findings.analysis import Analysis
from safetygate.plugin.controller.pytest_reports import is_of_a_gate
from safetygate.reports import terminal

_MOST_TOLD_IN_FULL, _MOST_LISTED = 2, 20


class TerminalSummary:
    def __init__(self, analysis: Callable[[], Analysis]) -> None:
        self._analysis = analysis
        self._to_list: dict[str, list[pytest.TestReport]] = {}

    @pytest.hookimpl(wrapper=True, tryfirst=True, specname="pytest_terminal_summary")
    def pytest_around_the_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None, None, None]:
        """Only the terminal's own lists are changed, and only meanwhile. JUnit keeps every message."""
        analysis, stats, is_verbose = self._analysis(), terminalreporter.stats, terminalreporter.verbosity > 0
        whole: dict[str, list[pytest.TestReport]] = {
            outcome: stats[outcome] for outcome in ("failed", "error") if outcome in stats
        }
        gates = {outcome: [each for each in whole[outcome] if is_of_a_gate(each, analysis.log)] for outcome in whole}
        count = sum(map(len, gates.values()))
        is_folded = count > _MOST_TOLD_IN_FULL and not is_verbose
        if is_folded:
            stats |= {outcome: [each for each in whole[outcome] if each not in gates[outcome]] for outcome in whole}
            self._to_list = gates if count <= _MOST_LISTED else {}
        try:
            yield
        finally:
            stats |= whole
        if analysis.log.results:
            terminalreporter.section("safetygate")
            for line in terminal.conclusion(analysis, with_every_gate=is_verbose).splitlines():
                terminalreporter.write_line(line)
            if is_folded and terminalreporter.config.option.tbstyle != "no":
                terminalreporter.write_line("With -v, pytest prints each gate's own message.")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        """By now pytest has printed its failures, but not yet its short list of them."""
        for outcome, reports in self._to_list.items():
            terminalreporter.stats[outcome] += map(_with_one_line, reports)


def _with_one_line(report: pytest.TestReport) -> pytest.TestReport:
    """In CI, pytest's short list would give the whole message."""
    short = copy(report)
    short.longrepr = str(report.longrepr).partition("\n")[0]
    return short
