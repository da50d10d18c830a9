"""What a verdict says nothing of."""

from safetygate.records.coverage import LANGUAGES, Risk
from safetygate.records.decision import Verdict
from safetygate.records.run import RunLog


def not_measured(log: RunLog) -> list[str]:
    """Only a decided gate measures. One on a gap does not: it holds when both languages do badly."""
    decided = [each for each in log.decisions.values() if each.verdict not in (Verdict.ERROR, Verdict.OPEN)]
    gates = [each.gate for each in decided if not each.gate.metric.compares_languages]
    tasks = [task for gate in gates for task in log.tasks_behind(gate.benchmark)]
    measuring = [task for gate in gates if gate.metric.measures_risk for task in log.tasks_behind(gate.benchmark)]
    risks = {task.risk for task in measuring}
    if any(item.tools for task in measuring for item in task.items):
        risks.add(Risk.TOOL_USE)
    missing = [risk.value for risk in Risk if risk not in risks]
    if not any(each.comparison and not each.could_not_fail for each in decided):
        missing.append("regressions")
    if log.run.thinks:
        missing.append("the model's thinking")
    codes = {task.id.split(".")[1].partition("_")[0] for task in tasks}
    if languages := [name for code, name in LANGUAGES.items() if code not in codes]:
        missing.append(f"other languages ({', '.join(languages)})" if codes else "any language")
    return missing
