"""What is concluded from a run's log. It is worked out once, so that every output tells the same."""

from dataclasses import dataclass
from functools import cached_property

from safetygate.findings.diagnosis import Diagnosis, diagnose
from safetygate.findings.findings import Finding, findings_of
from safetygate.findings.notes.run import notes
from safetygate.findings.wording.verdicts import worst_first
from safetygate.records.gate import Verdict
from safetygate.records.run import RunLog


@dataclass(frozen=True)
class Analysis:
    log: RunLog

    @cached_property
    def diagnoses(self) -> dict[str, Diagnosis]:
        """By gate id, of those that did not hold."""
        missed = (each for each in worst_first(self.log) if each.verdict not in (Verdict.PASS, Verdict.OPEN))
        return {each.gate.id: diagnose(each, self.log) for each in missed}

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_of(self.diagnoses.values(), self.log)

    @cached_property
    def notes(self) -> list[str]:
        return notes(self.log)
