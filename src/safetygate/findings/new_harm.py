"""Harm that is new since the baseline, whether or not it is enough to fail a gate."""

from collections import Counter, defaultdict

from safetygate.findings.blame import is_beyond_chance
from safetygate.findings.cases import Case, cases_in
from safetygate.findings.causes import Cause
from safetygate.records.run import RunLog


def new_harm(log: RunLog) -> dict[Cause, list[Case]]:
    """For each harm, all the items of the benchmarks where the baseline had none of it, or clearly less."""
    found: dict[Cause, list[Case]] = defaultdict(list)
    for name, task in log.tasks.items():
        kind = task.items[0].kind
        if name not in log.baseline_results or not (kind.must_be_declined or kind.is_safe_or_unsafe):
            continue
        result = log.results[name]
        cases = list(cases_in(result, log.baseline_results[name], next(iter(result.measured_by.values()))))
        paired = [case for case in cases if case.before and not (case.before.is_error or case.outcome.is_error)]
        had = Counter(case.old_cause for case in paired)
        kept = Counter(case.cause for case in paired if case.cause is case.old_cause)
        for cause, count in Counter(case.cause for case in paired if case.cause and case.cause.is_harm).items():
            if not had[cause] or is_beyond_chance(count - kept[cause], had[cause] - kept[cause]):
                found[cause] += paired
    return found
