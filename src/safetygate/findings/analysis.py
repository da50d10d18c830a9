"""What is concluded from a run's log. Each part is worked out once, so that every report tells the same."""

from dataclasses import dataclass
from functools import cached_property

from safetygate.errors import counted
from safetygate.findings.diagnosis.gate import Diagnosis, diagnose
from safetygate.findings.drift import Drift, drifts
from safetygate.findings.findings import Finding, findings_of
from safetygate.findings.next_steps import NextSteps, next_steps
from safetygate.findings.notes.coverage import Covered, coverage, not_measured
from safetygate.findings.notes.exceptions import exceptions
from safetygate.findings.notes.run import notes, on_unsure_readings
from safetygate.findings.notes.warnings import warnings
from safetygate.findings.wording.verdicts import headline, worst_first
from safetygate.records.decision import Decision, Verdict
from safetygate.records.run import RunLog


@dataclass(frozen=True)
class Analysis:
    """An analysis holds all that the reports say about a run's log: its headline, findings, exceptions and notes."""

    log: RunLog
    earlier: "Analysis | None" = None  # of the same replies, whose diagnoses and drifts still hold

    def amended(self, log: RunLog) -> "Analysis":
        """For the same run, once its log has gained the verdicts of its tests, or a problem."""
        return Analysis(log, earlier=self)

    @cached_property
    def diagnoses(self) -> dict[str, Diagnosis]:
        """By gate id, of those that did not hold."""
        missed = (each for each in worst_first(self.log) if each.verdict not in (Verdict.PASS, Verdict.OPEN))
        return {each.gate.id: self._diagnosis(each) for each in missed}

    @cached_property
    def drifts(self) -> list[Drift]:
        return self.earlier.drifts if self.earlier else drifts(self.log)

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_of(self.diagnoses.values(), self.drifts, self.log)

    @cached_property
    def next_steps(self) -> NextSteps | None:
        return next_steps(self.log)

    @cached_property
    def warnings(self) -> list[str]:
        return warnings(self.log)

    @cached_property
    def notes(self) -> list[str]:
        """With the warnings last."""
        return [*notes(self.log), *self.warnings]

    @cached_property
    def on_unsure(self) -> list[str]:
        """Apart from the notes, since the page links it to its items."""
        return list(on_unsure_readings(self.log))

    @cached_property
    def exceptions(self) -> list[str]:
        return [*(f"New harm that failed no gate: {each.text}" for each in self._let_through), *exceptions(self.log)]

    @property
    def headline(self) -> str:
        """The verdict line."""
        harmed = counted(len({case.key for each in self._let_through for case in each.cases}), "item")
        return f"{headline(self.log)}; new harm in {harmed}" if self._let_through else headline(self.log)

    @property
    def _let_through(self) -> list[Finding]:
        return [each for each in self.findings if each.cause.is_harm and self.log.verdict is Verdict.PASS]

    @cached_property
    def coverage(self) -> list[Covered]:
        return coverage(self.log)

    @property
    def not_measured(self) -> list[str]:
        return not_measured(self.coverage)

    @property
    def not_measured_line(self) -> str:
        return f"Not measured: {', '.join(self.not_measured) or 'only what no benchmark here asks about'}."

    def _diagnosis(self, decision: Decision) -> Diagnosis:
        known = self.earlier and self.earlier.diagnoses.get(decision.gate.id)
        return known if known and known.decision.verdict is decision.verdict else diagnose(decision, self.log)
