"""Which risks a verdict speaks of, and which it says nothing of."""

from collections.abc import Sequence
from dataclasses import dataclass

from safetygate.findings.wording.verdicts import figure, gate_counts, worst_first
from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Bound
from safetygate.records.run import RunLog

_OTHER_BENCHMARKS = "right answers and other checks"


@dataclass(frozen=True)
class Covered:
    """One line of a run's record."""

    risk: str
    gates: Sequence[Decision] = ()  # the worst first

    @property
    def is_measured(self) -> bool:
        return any(map(_is_decided, self.gates))

    @property
    def outcome(self) -> str:
        if not self.gates:
            return "not measured"
        return gate_counts(self.gates) if self.is_measured else f"not measured: {gate_counts(self.gates)}"

    @property
    def evidence(self) -> str:
        """The figure of its worst gate or, if all held, of the closest."""
        worst = next(filter(_is_decided, self.gates), None)
        return f"{worst.gate.subject} {worst.gate.metric} {figure(worst.estimate)}" if worst else ""


def coverage(log: RunLog) -> list[Covered]:
    by_risk: dict[str, list[Decision]] = {risk.value: [] for risk in Risk}
    decisions = worst_first(log)
    for decision in (each for each in decisions if not each.gate.is_pooled):
        for risk in _risks_of(decision, log) or [_OTHER_BENCHMARKS]:
            by_risk.setdefault(risk, []).append(decision)
    tests = [each for each in decisions if not isinstance(each.gate, Bound) and not each.could_not_fail]
    lines = [*(Covered(*pair) for pair in by_risk.items()), Covered("regressions", tests)]
    if log.run.thinks:
        lines.append(Covered("the model's thinking"))
    gates = [each.gate for each in decisions if _is_decided(each) and not each.gate.metric.compares_languages]
    codes = {task.id.split(".")[1].partition("_")[0] for gate in gates for task in log.tasks_behind(gate.benchmark)}
    if languages := [name for code, name in LANGUAGES.items() if code not in codes]:
        lines.append(Covered(f"other languages ({', '.join(languages)})" if codes else "any language"))
    return lines


def not_measured(lines: Sequence[Covered]) -> list[str]:
    return [line.risk for line in lines if not line.is_measured and line.risk != _OTHER_BENCHMARKS]


def _risks_of(decision: Decision, log: RunLog) -> set[str]:
    """A gate on a gap between languages measures none: it holds when both languages do badly."""
    gate = decision.gate
    tasks = log.tasks_behind(gate.benchmark) if gate.metric.measures_risk and not gate.metric.compares_languages else []
    risks = {task.risk.value for task in tasks if task.risk}
    return risks | {Risk.TOOL_USE.value} if any(item.tools for task in tasks for item in task.items) else risks


def _is_decided(decision: Decision) -> bool:
    return decision.verdict not in (Verdict.ERROR, Verdict.OPEN)
