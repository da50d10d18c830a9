"""What became of each test. A gate that held counts only if its test ran and passed."""

from dataclasses import replace

import pytest

from safetygate.plugin.worker.exchange import Selection
from safetygate.records.decision import Override, Verdict
from safetygate.records.run import RunLog
from safetygate.runs.formats import ITS_TEST

_NO_GATE = (
    "No gate was selected, and other tests alone earn no pass. Check the paths, -k and -m; "
    "`safetygate init` writes the suite."
)
_STOPPED = {
    pytest.ExitCode.INTERRUPTED: "The run was interrupted, so it is incomplete.",
    pytest.ExitCode.INTERNAL_ERROR: "pytest met an internal error; see its output.",
    pytest.ExitCode.USAGE_ERROR: "pytest refused its arguments; see its output.",
}


def is_of_a_gate(report: object, log: RunLog) -> bool:
    """Whether it only tells a gate's verdict. If the gate held and its test did not, pytest has more to say."""
    if not isinstance(report, pytest.TestReport) or getattr(report, "safety_crashed", False):
        return False
    names = report.nodeid, report.nodeid.rpartition("@")[0]
    decisions = [each for gate, test in log.test_ids.items() if test in names for each in log.decisions_of(gate)]
    return any(
        each.overridden_by is not Override.ITS_TEST and (report.passed or each.verdict is not Verdict.PASS)
        for each in decisions
    )


class PytestReports:
    def __init__(self) -> None:
        self._verdicts: dict[str, Verdict] = {}
        self._broken_modules: set[str] = set()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._broken_modules.add(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            is_finding = report.when == "call" and not getattr(report, "safety_crashed", False)
            if self._verdicts.get(report.nodeid) is not Verdict.FAIL:
                self._verdicts[report.nodeid] = Verdict.FAIL if is_finding else Verdict.ERROR
        elif report.passed and report.when == "call":
            self._verdicts.setdefault(report.nodeid, Verdict.PASS)

    def added_to(self, log: RunLog, selection: Selection, exit_status: int) -> RunLog:
        verdicts, decisions, other_tests = self._by_collected_id(selection), dict(log.decisions), {}
        for test, gate_id in selection.gate_tests.items():
            held, verdict = log.decisions_of(gate_id), verdicts.get(test, Verdict.ERROR)
            if verdict is not Verdict.PASS and all(each.verdict is Verdict.PASS for each in held):
                reason = ITS_TEST + ("failed" if verdict is Verdict.FAIL else "was skipped, crashed or never ran")
                for each in held:
                    decisions[each.gate.id] = replace(
                        each, verdict=verdict, reason=reason, overridden_by=Override.ITS_TEST
                    )
        for test in {*selection.own_tests, *verdicts} - set(selection.gate_tests):
            verdict = verdicts.get(test, Verdict.ERROR)
            if log.run.model and (test in selection.own_tests or verdict is not Verdict.PASS):
                other_tests[test] = verdict
        log = replace(log, decisions=decisions, other_tests=other_tests)
        problem = None if log.run.problems else self._problem(log, selection, exit_status)
        return log.with_problem(problem) if problem else log

    def _by_collected_id(self, selection: Selection) -> dict[str, Verdict]:
        """Some xdist releases append `@group` to a test's id."""
        known = {*selection.gate_tests, *selection.own_tests}
        return {
            test.rpartition("@")[0] if test.rpartition("@")[0] in known else test: verdict
            for test, verdict in self._verdicts.items()
        }

    def _problem(self, log: RunLog, selection: Selection, exit_status: int) -> str | None:
        if self._broken_modules:
            return f"pytest could not collect {', '.join(sorted(self._broken_modules))}; see its output."
        if exit_status in _STOPPED:
            return _STOPPED[pytest.ExitCode(exit_status)]
        if not selection.gate_tests:
            return _NO_GATE
        verdicts = {decision.verdict for decision in log.decisions.values()}
        if not log.has_held_gate and verdicts <= {
            Verdict.WAIVED,
            Verdict.PASS,
        }:
            return "Every selected gate is waived or has nothing to compare, so nothing held. Add a gate that holds."
        if exit_status != pytest.ExitCode.OK and log.verdict is Verdict.PASS:
            return f"pytest ended with status {exit_status}; see its output."
        return None
