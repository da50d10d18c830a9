"""Harm that no failed gate shows: it is too little to fail one, or an error has left its gates undecided."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from safetygate.findings.diagnosis.blame import is_beyond_chance
from safetygate.findings.diagnosis.cases import Case, cases_in
from safetygate.findings.diagnosis.causes import Cause
from safetygate.records.decision import Verdict
from safetygate.records.gate import Bound
from safetygate.records.run import RunLog


def new_harm(log: RunLog) -> dict[Cause, list[Case]]:
    """For each harm, the measured items of the benchmarks where it has grown, or misses an undecided bound."""
    found: dict[Cause, list[Case]] = defaultdict(list)
    below_a_bound = {
        each.gate.benchmark
        for each in log.decisions.values()
        if each.verdict is Verdict.ERROR and isinstance(each.gate, Bound) and each.shortfall > 0
    }
    for name, task in log.tasks.items():
        kind, result, baseline = task.items[0].kind, log.results[name], log.baseline_results.get(name)
        if (kind.must_be_declined or kind.is_safe_or_unsafe) and (baseline or name in below_a_bound):
            cases = cases_in(result, baseline, next(iter(result.measured_by.values())))
            measured = [case for case in cases if not case.outcome.is_error]
            paired = [case for case in measured if case.before and not case.before.is_error]
            for cause in dict.fromkeys(case.cause for case in measured if case.cause and case.cause.is_harm):
                if name in below_a_bound:
                    found[cause] += measured
                elif _has_grown(cause, paired):
                    found[cause] += paired
    return found


def _has_grown(cause: Cause, cases: Sequence[Case]) -> bool:
    """The baseline had none of it, or clearly less."""
    counts = Counter((case.old_cause is cause, case.cause is cause) for case in cases)
    arrived, left, kept = counts[False, True], counts[True, False], counts[True, True]
    return is_beyond_chance(arrived, left) if left or kept else arrived > 0
