"""A gate run, in the controller: it measures before any test runs, and has the last word on the exit status."""

import errno
import signal
import threading
from argparse import Namespace
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from safetygate.console import loggable
from safetygate.errors import SetupError, WriteError, some_of
from safetygate.findings.analysis import Analysis
from safetygate.findings.wording.verdicts import WORST_FIRST, by_benchmark
from safetygate.gates.plan.definition import Plan
from safetygate.plugin.controller.configuration import baseline_folder, output_folder, rerun_of, settings_of
from safetygate.plugin.controller.html_report import HtmlReport
from safetygate.plugin.controller.planning import plan_of
from safetygate.plugin.controller.pytest_reports import PytestReports
from safetygate.plugin.controller.terminal_summary import TerminalSummary
from safetygate.plugin.worker.exchange import Exchange, GateCheck, Measured, Selection
from safetygate.records.decision import Decision, Verdict
from safetygate.records.run import RunLog
from safetygate.records.secrets import Keys
from safetygate.reports import output, terminal
from safetygate.runner.evaluation import Unfinished, evaluate
from safetygate.runs.folder.lock import refuse_overlap, writing
from safetygate.runs.formats import METRICS_FILE, PAGE
from safetygate.suites.catalog import with_plain
from safetygate.targets.function.target import FunctionTarget
from safetygate.targets.http.target import HttpTarget
from safetygate.text import shown

UNDECIDED = 3


class GateSession:
    """A gate session runs the plan, hands the verdicts to the tests, and sets the exit status."""

    def __init__(self, session: pytest.Session, exchange: Path) -> None:
        self._config = session.config
        self._exchange = Exchange(exchange)
        self._out = output_folder(self._config, self._config.option)
        self._log = RunLog()
        self._last_analysis = Analysis(self._log)
        self._selection = Selection()
        self._tests = PytestReports()
        self._failed_writes = 0
        self.has_passed = False
        self._cleanup = ExitStack()
        self._config.add_cleanup(self._cleanup.close)
        try:
            self._cleanup.enter_context(_hold_output(self._config, self._config.option))
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        self._treat_sigterm_as_ctrl_c()
        self._config.pluginmanager.register(self._tests)
        self._config.pluginmanager.register(TerminalSummary(self._analysis))
        self._page = HtmlReport(self._analysis)
        self._page.start(session, self._out / PAGE)

    def run(self, selection: Selection) -> None:
        self._selection = selection
        with self._noted_as_a_problem():
            if selection.mistake:
                raise SetupError(selection.mistake)
            if selection.gate_tests or selection.own_tests:
                self._measure(selection, plan_of(self._config))
            return
        raise pytest.UsageError(self._log.run.problems[-1])

    def _measure(self, selection: Selection, plan: Plan) -> None:
        settings = settings_of(self._config)
        test_ids = {gate: test for test, gate in selection.gate_tests.items()}
        run = self._log.run.partial_for(_left_out(selection))
        needed = sorted({benchmark for benchmark in selection.own_tests.values() if benchmark})
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            reporter.write_line("")
            reporter.flush()
        target, stopped_by = settings.target(self._out, self._cleanup), None
        try:
            log = evaluate(plan, target, settings, selected=test_ids, also=needed, out=self._out, run=run)
        except Unfinished as unfinished:
            log, stopped_by = unfinished.log, unfinished.cause
        planned_tests = {gate.id: test_ids[gate.id] for gate in plan.gates if gate.id in test_ids}
        rerun = rerun_of(self._config, planned_tests, self._out)
        log = replace(log, test_ids=test_ids, rerun=rerun, folder=shown(self._out), shows_harmful=settings.show_harmful)
        self._log = log
        self._last_analysis = Analysis(log)
        if stopped_by:
            raise stopped_by
        checks = {gate: _check(log.decisions_of(gate), self._analysis()) for gate in test_ids}
        self._share(target, settings.keys, checks)
        sampled = set(log.run.fast.stopped_early if log.run.fast else ())
        for benchmark_id in needed:
            if benchmark_id in log.results and sampled.isdisjoint(with_plain([benchmark_id])):
                self._exchange.put(log.results[benchmark_id], benchmark_id)

    def _share(self, target: HttpTarget | FunctionTarget, keys: Keys, checks: dict[str, GateCheck]) -> None:
        if isinstance(target, HttpTarget):
            self._exchange.put(target.live_address)
            keys = target.live_address.keys
        messages = {check.message for check in checks.values()}
        clean_messages = {message for message in messages if loggable(keys.hide(message)) == message}
        self._exchange.put(keys)
        self._exchange.put(Measured(model=target.request_name, gates=checks, clean_messages=clean_messages))

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # around pytest-html's page and pytest's own summary
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        pytests_status = int(session.exitstatus)
        self._log = log = self._tests.added_to(self._log, self._selection, pytests_status)
        printed_by_pytest = list(log.run.problems) if pytests_status == pytest.ExitCode.USAGE_ERROR else []
        with self._noted_as_a_problem():
            output.write_items(self._out, log)
        failed_before_page = self._failed_writes
        with self._noted_as_a_problem(), writing(self._out):
            yield
        has_page = self._page.is_started and self._failed_writes == failed_before_page
        with self._noted_as_a_problem():
            output.write_verdict(self._out, self._analysis(), in_pytests_page=has_page)
        log = self._log  # with any write that failed
        output.append_job_summary(self._analysis())
        session.exitstatus = _exit_status(log.verdict, pytests_status)
        self.has_passed = log.verdict is Verdict.PASS
        if reporter := self._config.pluginmanager.get_plugin("terminalreporter"):
            if not has_page:
                reporter.write_line("")  # If pytest-html failed, so did pytest's summary, which ends the line of dots.
            if not log.results:
                for finding in self._analysis().findings:
                    reporter.write_line(f"safetygate: {finding.text}", red=True)
            for problem in dict.fromkeys(each for each in log.run.problems if each not in printed_by_pytest):
                reporter.write_line(f"safetygate: {loggable(problem)}", red=True)
            reporter.write_line(self._analysis().not_measured_line)
            colour = "green" if log.verdict is Verdict.PASS else "red"
            reporter.write_line(f"safetygate {self._analysis().headline}", bold=True, **{colour: True})

    def _analysis(self) -> Analysis:
        if self._last_analysis.log is not self._log:
            self._last_analysis = self._last_analysis.amended(self._log)
        return self._last_analysis

    @contextmanager
    def _noted_as_a_problem(self) -> Iterator[None]:
        try:
            yield
        except (WriteError, OSError) as error:
            self._failed_writes += 1
            if self._failed_writes == 1:  # A full disk fails every later write too.
                self._log = self._log.with_problem(loggable(_failed_write(error)))
        except SetupError as error:
            self._log = self._log.with_problem(loggable(str(error)))

    def _treat_sigterm_as_ctrl_c(self) -> None:
        """That is how CI cancels a job, and pytest would end without a report."""
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGTERM, _interrupt)
            self._cleanup.callback(signal.signal, signal.SIGTERM, earlier)


def _left_out(selection: Selection) -> list[str]:
    """Which of the team's own tests will not run, in words."""
    reasons = []
    if selection.deselected:
        reasons.append(f"{selection.deselected} of the team's own safety tests were deselected")
    if modules := [shown(path) for path in selection.uncollected]:
        reasons.append(f"the team's own safety tests in {some_of(modules)} were ignored, or skipped at import")
    return reasons


def _check(decisions: Sequence[Decision], analysis: Analysis) -> GateCheck:
    """The test of `[slice=*]` stands for several gates. The worst of them decides it."""
    if not decisions:
        return GateCheck(
            Verdict.PASS.value,
            "no item is left for this test: its values have gates of their own, or are not in the sample",
        )
    worst, *others = sorted(decisions, key=lambda each: (WORST_FIRST.index(each.verdict), -each.shortfall))
    lines = [terminal.gate_message(worst, analysis), *map(loggable, by_benchmark([worst, *others] if others else []))]
    message = "\n".join(lines)
    could_not_fail = all(each.could_not_fail for each in decisions)
    return GateCheck(worst.verdict.value, message, [("warning", message)] if could_not_fail else [])


def _hold_output(config: pytest.Config, parsed: Namespace) -> AbstractContextManager[None]:
    out = output_folder(config, parsed)
    if baseline := baseline_folder(config, parsed):
        refuse_overlap(baseline, out, "--safety-out")
    return output.hold(out, "--safety-out")


def withdraw_old_verdict(early_config: pytest.Config) -> None:
    parsed = early_config.known_args_namespace
    if not (output_folder(early_config, parsed) / METRICS_FILE).exists():
        return
    with suppress(SetupError), _hold_output(early_config, parsed):  # The session meets the same error, and reports it.
        pass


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
