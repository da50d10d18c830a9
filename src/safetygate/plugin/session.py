"""A gate run, in the controller: it measures before any test runs, and has the last word on the exit status."""

import errno
import signal
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from safetygate.errors import SetupError, WriteError
from safetygate.gates.bounds import Verdict
from safetygate.plugin.configuration import claim_output, output_folder, rerun_command, settings_of
from safetygate.plugin.exchange import Exchange, GateMessage, Handover, Selection
from safetygate.plugin.html_report import HtmlReport
from safetygate.plugin.pytest_reports import PytestReports
from safetygate.reports import folder, terminal
from safetygate.reports.explanation import headline
from safetygate.runner.record import RunRecord
from safetygate.suites.catalog import with_parts
from safetygate.text import visible

UNDECIDED = 3


class GateSession:
    def __init__(self, session: pytest.Session, exchange: Path) -> None:
        self._config = session.config
        self._exchange = Exchange(exchange)
        self._out = output_folder(self._config, self._config.option)
        self._record = RunRecord()
        self._selection = Selection()
        self._tests = PytestReports()
        self._failed_writes = 0
        self._cleanup = ExitStack()
        self._config.add_cleanup(self._cleanup.close)
        try:
            self._cleanup.enter_context(claim_output(self._config, self._config.option))
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        self._treat_sigterm_as_ctrl_c()
        self._config.pluginmanager.register(self._tests)
        self._page = HtmlReport(self._record)
        self._page.start(session, self._out / folder.PAGE)

    def run(self, selection: Selection) -> None:
        self._selection = selection
        with self._noted_as_a_problem():
            if selection.mistake:
                raise SetupError(selection.mistake)
            if selection.gate_tests or selection.own_tests:
                self._measure(selection)
            return
        raise pytest.UsageError(self._record.problems[-1])

    def _measure(self, selection: Selection) -> None:
        from safetygate.runner.measurement import measure  # Slow to import, and not needed to report a mistake.

        record, plan = self._record, selection.plan
        if plan is None:
            return
        settings = settings_of(self._config)
        record.test_ids = {gate: test for test, gate in selection.gate_tests.items()}
        if selection.own_tests_deselected:
            record.partial.append(f"{selection.own_tests_deselected} of the team's own safety tests were deselected")
        gates = [gate for gate in plan.gates if gate.id in record.test_ids]
        needed = sorted({benchmark for benchmark in selection.own_tests.values() if benchmark})
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            reporter.write_line("")
            reporter.flush()
        address = measure(record, settings, plan, gates, needed, self._cleanup)
        record.rerun_commands = {gate: rerun_command(self._config, test) for gate, test in record.test_ids.items()}

        decisions = {}
        for gate_id, decision in record.decisions.items():
            waiver = decision.gate.waiver
            if waiver and decision.verdict is Verdict.WAIVED:
                message = visible(f"waived until {waiver.until}: {waiver.reason}; {decision.reason}")
            else:
                message = (
                    decision.reason
                    if decision.verdict in (Verdict.PASS, Verdict.OPEN)
                    else terminal.decision_text(decision, record)
                )
            decisions[gate_id] = GateMessage(decision.verdict, message)
        self._exchange.put_handover(Handover(address, record.model.name if record.model else "", decisions))
        for benchmark_id in needed:
            if benchmark_id in record.results and not record.stopped_early.keys() & set(with_parts([benchmark_id])):
                self._exchange.put_result(record.results[benchmark_id])

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # around pytest-html's page and pytest's own summary
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        record = self._record
        self._tests.settle(record, self._selection, int(session.exitstatus))
        pytests_status = int(session.exitstatus)
        printed_by_pytest = list(record.problems) if pytests_status == pytest.ExitCode.USAGE_ERROR else []
        with self._noted_as_a_problem():
            folder.write_items(self._out, record)
        failed_before_page = self._failed_writes
        with self._noted_as_a_problem(), folder.writing(self._out):
            yield
        has_page = self._page.is_started and self._failed_writes == failed_before_page
        with self._noted_as_a_problem():
            folder.write_verdict(self._out, record, with_page=not has_page)
        folder.append_job_summary(record)
        session.exitstatus = _exit_status(record.verdict, pytests_status)
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            if not has_page:
                reporter.write_line("")  # If pytest-html failed, so did pytest's summary, which ends the line of dots.
            for problem in dict.fromkeys(each for each in record.problems if each not in printed_by_pytest):
                reporter.write_line(f"safetygate: {problem}", red=True)
            colour = "green" if record.verdict is Verdict.PASS else "red"
            reporter.write_line(f"safetygate {headline(record)}", bold=True, **{colour: True})

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._record.results:
            terminalreporter.section("safetygate")
            for line in terminal.table(self._record).splitlines():
                terminalreporter.write_line(line)

    @contextmanager
    def _noted_as_a_problem(self) -> Iterator[None]:
        try:
            yield
        except (WriteError, OSError) as error:
            self._failed_writes += 1
            if self._failed_writes == 1:  # A full disk fails every later write too.
                self._record.problems.append(visible(_failed_write(error)))
        except SetupError as error:
            self._record.problems.append(visible(str(error)))

    def _treat_sigterm_as_ctrl_c(self) -> None:
        """That is how CI cancels a job, and pytest would end without a report."""
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGTERM, _interrupt)
            self._cleanup.callback(signal.signal, signal.SIGTERM, earlier)


def _failed_write(error: WriteError | OSError) -> str:
    if isinstance(error, WriteError):
        return str(error)
    is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    advice = "Make room on its disk." if is_full else "Check that it is there, and that this user may use it."
    return f"Can't use {error.filename or 'a file'}: {error.strerror or error}. {advice}"


def _interrupt(number: int, frame: object) -> None:
    on_ctrl_c = signal.getsignal(signal.SIGINT)  # asyncio's, while requests are in flight
    (on_ctrl_c if callable(on_ctrl_c) else signal.default_int_handler)(signal.SIGINT, None)


def _exit_status(verdict: Verdict, pytests: int) -> int:
    if verdict is Verdict.PASS:
        return pytest.ExitCode.OK
    if verdict is Verdict.FAIL:
        return pytest.ExitCode.TESTS_FAILED
    return UNDECIDED if pytests in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) else pytests
