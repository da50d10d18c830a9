"""The distinct things that went wrong in a run, worst first. Every failed or undecided gate is under one or more."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from safetygate.errors import counted, some_of
from safetygate.findings.diagnosis import causes, setup_faults
from safetygate.findings.diagnosis.cases import Case, distinct, typical
from safetygate.findings.diagnosis.causes import Cause
from safetygate.findings.diagnosis.gate import Diagnosis
from safetygate.findings.diagnosis.thinking import token_advice
from safetygate.findings.drift import Drift
from safetygate.findings.drift_wording import as_cause, change_in
from safetygate.findings.extent import EXAMPLES, Extent, extent_of
from safetygate.findings.finding_text import finding_text
from safetygate.findings.new_harm import new_harm
from safetygate.findings.rerun import rerun_command
from safetygate.findings.wording.verdicts import contributors
from safetygate.records.decision import Decision, Verdict
from safetygate.records.gate import Gate
from safetygate.records.run import RunLog

_PART_OF_THE_LARGEST = 0.1  # A benchmark of a mean is named if it adds this much of what the largest does.
_SET_UP_AT_FAULT = "The set-up is at fault, not the model"
_BLOCKS_NOTHING = "No gate failed for this."
_MAY_BLOCK = "Its gates are undecided, and may fail for this once the set-up is fixed."
_ORDER = (Verdict.FAIL, Verdict.ERROR, None)


@dataclass(frozen=True)
class Finding:
    """A finding is one thing that went wrong, with the gates that it explains, examples, and what to try."""

    cause: Cause
    text: str
    verdict: Verdict | None  # None for a change that blocks nothing
    advice: str
    details: Sequence[str] = ()
    diagnoses: Sequence[Diagnosis] = ()  # of its gates
    benchmarks: Sequence[str] = ()
    cases: Sequence[Case] = ()  # that show it; against a baseline, that newly do
    examples: Sequence[Case] = ()
    command: str | None = None

    @property
    def decisions(self) -> list[Decision]:
        return [each.decision for each in self.diagnoses]


def findings_of(diagnoses: Iterable[Diagnosis], drifts: Iterable[Drift], log: RunLog) -> list[Finding]:
    groups = _by_cause([each for each in diagnoses if each.decision.verdict in _ORDER])
    if any(verdict is not Verdict.PASS for verdict in log.other_tests.values()):
        groups.setdefault(setup_faults.OWN_TESTS, [])
    if log.verdict is Verdict.ERROR and not groups:
        groups[setup_faults.SET_UP] = []
    found = [_of_gates(cause, group, log) for cause, group in groups.items()]
    found += _unblocked_harm(found, log)
    for drift in drifts:
        found = _with_drift(found, drift, log)
    return sorted(
        found, key=lambda each: (not each.cause.is_harm, _ORDER.index(each.verdict), -len(each.cases), each.text)
    )


def _by_cause(diagnoses: Sequence[Diagnosis]) -> dict[Cause, list[Diagnosis]]:
    """A gate that only waits for others goes with what holds up most of them."""
    undecided = Counter(cause for each in diagnoses if each.decision.verdict is Verdict.ERROR for cause in each.causes)
    commonest = max(undecided, key=undecided.__getitem__, default=setup_faults.SET_UP)
    groups = defaultdict(list)
    for diagnosis in diagnoses:
        for cause in diagnosis.causes or [commonest]:
            groups[cause].append(diagnosis)
    return groups


def _of_gates(cause: Cause, diagnoses: Sequence[Diagnosis], log: RunLog) -> Finding:
    verdicts = [each.decision.verdict for each in diagnoses]
    if cause is setup_faults.OWN_TESTS:
        verdicts += log.other_tests.values()
    finding = Finding(
        cause,
        f"{cause.sentence}.",
        Verdict.FAIL if Verdict.FAIL in verdicts else Verdict.ERROR,
        token_advice(log) if cause is causes.TRUNCATED else cause.advice,
        diagnoses=diagnoses,
        command=rerun_command(_worth_running(diagnoses), log.rerun),
    )
    if cause.noun:
        return _with_replies(finding, log)
    if cause.at_fault == "set-up":
        return _with_errors(finding, log)
    if cause is setup_faults.DOUBT:
        cases = distinct([case for each in diagnoses for case in each.behind])
        names = list(dict.fromkeys(case.benchmark for case in cases))
        finding = replace(finding, benchmarks=names, cases=cases, examples=typical(cases, EXAMPLES, log))
    tests = sorted(test for test, verdict in log.other_tests.items() if verdict is not Verdict.PASS)
    details = [f"{some_of(tests)}."] if cause is setup_faults.OWN_TESTS and tests else []
    return replace(finding, details=details + [f"{each.gate.id}: {each.reason}." for each in finding.decisions[:1]])


def _worth_running(diagnoses: Sequence[Diagnosis]) -> list[Gate]:
    """A mean that other faults fail too would ask all of its benchmarks, and fail again."""
    decisions = [each.decision for each in diagnoses]
    shared = (each.decision for each in diagnoses if len(each.causes) > 1)
    means = {each.gate.id for each in shared if each.result and each.result.made_of}
    return [each.gate for each in decisions if each.gate.id not in means or len(means) == len(decisions)]


def _with_errors(finding: Finding, log: RunLog) -> Finding:
    cases = distinct([case for each in finding.diagnoses for case in each.behind])
    names = list(dict.fromkeys(case.benchmark for case in cases))
    text = f"{_SET_UP_AT_FAULT}: {finding.cause.sentence}"
    if not cases:
        # The run's problems name the cause and the fix. The same command would only meet them again.
        details = [f"{each.gate.id}: {each.reason}." for each in finding.decisions[:1]]
        return replace(finding, text=f"{text}.", details=details, command=None)
    largest = max(finding.diagnoses, key=lambda each: len(each.behind))
    return replace(
        finding,
        text=f"{text} ({counted(len(cases), 'item')}).",
        details=[f"In {some_of(names)}. {largest.likeliest_cause}"],
        benchmarks=names,
        cases=cases,
        examples=typical(cases, 1, log),  # Others would only repeat the message.
    )


def _with_replies(finding: Finding, log: RunLog) -> Finding:
    is_new = any(each.is_new for each in finding.diagnoses)
    extent = extent_of(finding.cause, _where_it_shows(finding), log, is_new=is_new)
    text = finding_text(finding.cause, [each.gate for each in finding.decisions], extent, log)
    if finding.cause is causes.WRONG and (points := _lost_in_probability(finding.decisions)):
        text = f"Is less sure of the right options: a loss worth {points:.1f} points of accuracy."
    if finding.verdict is Verdict.ERROR:
        text = f"The model is at fault, since too few of its replies can be compared. {text}"
    advice = finding.advice
    if is_new and log.run.has_new_system_prompt:
        advice = f"Put the baseline's system prompt back first, since this run has another. {advice}"
    return _with_extent(replace(finding, text=text, advice=advice, details=_said_of_the_gates(finding)), extent)


def _with_extent(finding: Finding, extent: Extent) -> Finding:
    details = [*extent.details, *finding.details]
    return replace(finding, details=details, benchmarks=extent.benchmarks, cases=extent.cases, examples=extent.examples)


def _unblocked_harm(found: Sequence[Finding], log: RunLog) -> Iterator[Finding]:
    """New harm has a finding even if every gate on it held, was waived or is undecided."""
    harms = [finding for finding in found if finding.cause.is_harm and finding.cause.noun]
    told = {name for finding in harms for name in finding.benchmarks}
    for cause, cases in new_harm(log).items():
        untold = [case for case in cases if case.benchmark not in told]
        if untold and all(finding.cause is not cause for finding in harms):
            extent = extent_of(cause, untold, log, is_new=any(case.before for case in untold))
            undecided = {each.gate.benchmark for each in log.decisions.values() if each.verdict is Verdict.ERROR}
            effect = _BLOCKS_NOTHING if undecided.isdisjoint(extent.benchmarks) else _MAY_BLOCK
            text = finding_text(cause, [], extent, log)
            yield _with_extent(Finding(cause, text, None, cause.advice, [effect]), extent)


def _where_it_shows(finding: Finding) -> Iterator[Case]:
    """A mean's other benchmarks would water the figure down. A drop that only the whole plan shows is spread thin."""
    is_thin = _is_of_the_whole_plan(finding)
    for diagnosis in finding.diagnoses:
        counts = Counter[str]()
        for case in diagnosis.cases():
            had_it = diagnosis.is_new and not is_thin and case.old_cause is finding.cause
            counts[case.benchmark] += (case.cause is finding.cause) - had_it
        largest = max(counts.values(), default=0)
        least = 1 if is_thin else _PART_OF_THE_LARGEST * largest
        yield from (case for case in diagnosis.cases() if largest <= 0 or counts[case.benchmark] >= least)


def _is_of_the_whole_plan(finding: Finding) -> bool:
    return all(each.gate.is_pooled for each in finding.decisions)


def _said_of_the_gates(finding: Finding) -> list[str]:
    """What the share of the items leaves out."""
    if finding.cause is causes.FAVOURITE:
        return [finding.diagnoses[0].likeliest_cause]
    undefined = [each for each in finding.decisions if each.estimate and each.estimate.value is None]
    pooled = [each.decision for each in finding.diagnoses if _is_of_the_whole_plan(finding) and len(each.causes) == 1]
    return [*(f"{each.gate.subject}: {each.reason}." for each in undefined[:1]), *map(contributors, pooled)]


def _lost_in_probability(decisions: Sequence[Decision]) -> float:
    """If the answers show nothing."""
    if any(each.fell_in_answers or not each.fell_in_probability for each in decisions):
        return 0
    return 100 * max(
        each.comparison.probabilities.drop for each in decisions if each.comparison and each.comparison.probabilities
    )


def _with_drift(found: Sequence[Finding], drift: Drift, log: RunLog) -> list[Finding]:
    """A change that is only another side of a finding is told as part of it."""
    cause, text = as_cause(drift), change_in(drift)
    missed = Counter(causes.cause_of(pair.now) for pair in drift.changed if pair.now.is_missed)
    for finding in found:
        if finding.cause.name == cause.name or 2 * missed[finding.cause] > len(drift.changed):
            told = replace(finding, details=[*finding.details, text])
            return [told if each is finding else each for each in found]
    cases = [Case(pair.now, pair.before) for pair in drift.changed]
    cases.sort(key=lambda case: bool(case.outcome.correct))
    names = list(dict.fromkeys(case.benchmark for case in cases))
    examples = typical(cases, EXAMPLES, log)
    return [*found, Finding(cause, text, None, cause.advice, [_BLOCKS_NOTHING], (), names, cases, examples)]
