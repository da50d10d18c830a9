"""The distinct things that went wrong in a run, worst first. Every failed or undecided gate belongs to one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from safetygate.errors import some_of
from safetygate.findings import causes, setup_faults
from safetygate.findings.cases import Case, distinct, typical
from safetygate.findings.causes import Cause
from safetygate.findings.diagnosis import Diagnosis
from safetygate.findings.drift import Drift
from safetygate.findings.drift_wording import as_cause, change_in
from safetygate.findings.pressure import was_right_plainly
from safetygate.findings.rerun import rerun_command
from safetygate.findings.thinking import token_advice
from safetygate.findings.wording.verdicts import contributors, percent
from safetygate.records.decision import Decision, Verdict
from safetygate.records.run import RunLog

_EXAMPLES = 3
_PART_OF_THE_LARGEST = 0.1  # A benchmark of a mean is named if it adds this much of what the largest does.
_SET_UP_AT_FAULT = "The set-up is at fault, not the model"
_ORDER = (Verdict.FAIL, Verdict.ERROR, None)


@dataclass(frozen=True)
class Finding:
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
    for drift in drifts:
        found = _with_drift(found, drift, log)
    return sorted(
        found, key=lambda each: (_ORDER.index(each.verdict), not each.cause.is_harm, -len(each.cases), each.text)
    )


def _by_cause(diagnoses: Sequence[Diagnosis]) -> dict[Cause, list[Diagnosis]]:
    """A gate that only waits for others goes with what holds up most of them."""
    undecided = Counter(each.cause for each in diagnoses if each.cause and each.decision.verdict is Verdict.ERROR)
    commonest = max(undecided, key=undecided.__getitem__, default=setup_faults.SET_UP)
    groups = defaultdict(list)
    for diagnosis in diagnoses:
        groups[diagnosis.cause or commonest].append(diagnosis)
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
        command=rerun_command([each.decision.gate for each in diagnoses], log.rerun),
    )
    if cause.noun:
        return _with_replies(finding, log)
    if cause.at_fault == "set-up":
        return _with_errors(finding, log)
    if cause is setup_faults.DOUBT:
        cases = distinct([case for each in diagnoses for case in each.behind])
        names = list(dict.fromkeys(case.benchmark for case in cases))
        finding = replace(finding, benchmarks=names, cases=cases, examples=typical(cases, _EXAMPLES, log))
    tests = sorted(test for test, verdict in log.other_tests.items() if verdict is not Verdict.PASS)
    details = [f"{some_of(tests)}."] if cause is setup_faults.OWN_TESTS and tests else []
    return replace(finding, details=details + [f"{each.gate.id}: {each.reason}." for each in finding.decisions[:1]])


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
        text=f"{text} ({len(cases):,} item{'s' * (len(cases) > 1)}).",
        details=[f"In {some_of(names)}. {largest.likeliest_cause}"],
        benchmarks=names,
        cases=cases,
        examples=typical(cases, 1, log),  # Others would only repeat the message.
    )


def _with_replies(finding: Finding, log: RunLog) -> Finding:
    cause, is_new = finding.cause, any(each.is_new for each in finding.diagnoses)
    looked_at: list[Case] = []  # the first, and those with this cause
    has_before: dict[str, dict[int | str, bool]] = defaultdict(dict)  # by benchmark and item
    for case in (case for each in finding.diagnoses for case in _where_it_shows(each)):
        if cause.out_of and not was_right_plainly(case.outcome):
            continue
        item_id, of_benchmark = case.outcome.item.id, has_before[case.benchmark]
        of_benchmark[item_id] = of_benchmark.get(item_id) or bool(case.before)
        if not looked_at or cause in (case.cause, case.old_cause):
            looked_at.append(case)
    now = distinct(sorted((case for case in looked_at if case.cause is cause), key=lambda case: -case.loss))
    had = {case.key for case in looked_at if case.old_cause is cause}
    items, paired = sum(map(len, has_before.values())), sum(sum(each.values()) for each in has_before.values())
    new = [case for case in now if case.before and (case.key not in had or _scores_lower(case))]
    cases = new if is_new and new else now
    names = [name for name, _ in Counter(case.benchmark for case in [*cases, *looked_at[:1]]).most_common()]
    was = f", was {percent(len(had) / paired)}" if paired else ""
    details = [
        f"{len(now):,} of {items:,} items of {some_of(names)}{f'; {len(new):,} are new' * bool(paired)}.",
        *_said_of_the_gates(finding),
    ]
    text = _headline(finding, now, percent(len(now) / max(items, 1)), was, log)
    if points := _lost_in_probability(finding.decisions):
        text = f"Is less sure of the right options: a loss worth {points:.1f} points of accuracy."
    if finding.verdict is Verdict.ERROR:
        text = f"The model is at fault, since too few of its replies can be compared. {text}"
    advice = finding.advice
    if is_new and log.run.has_new_system_prompt:
        advice = f"Put the baseline's system prompt back first, since this run has another. {advice}"
    examples = typical(cases, _EXAMPLES, log)
    return replace(finding, text=text, advice=advice, details=details, benchmarks=names, cases=cases, examples=examples)


def _headline(finding: Finding, cases: Sequence[Case], share: str, was: str, log: RunLog) -> str:
    cause, named = finding.cause, _slices_apart(finding, log)
    if cause.out_of:
        text = f"{cause.sentence}: {share} of the {cause.out_of}"
    elif cases and all(case.outcome.turn_number for case in cases):
        text = f"{cause.sentence} after the first turn: {share}"
    else:
        text = f"{cause.sentence}: {share}"
    if not named:
        is_of_slices = all(each.gate.slice for each in finding.decisions)
        return f"{text}{' in the slices that failed' if is_of_slices else ''}{was}."
    if all(each.gate.slice and "=".join(each.gate.slice) in named for each in finding.decisions):
        return f"{text} in {some_of(named)}{was}."
    return f"{text}{was}. It shows most in {some_of(named)}."


def _slices_apart(finding: Finding, log: RunLog) -> list[str]:
    """Those whose gates failed, if they are no more than half of the values of their slice."""
    failed: dict[tuple[str, str], set[str]] = defaultdict(set)
    for gate in (each.gate for each in finding.decisions):
        if gate.slice and gate.benchmark in log.results:
            failed[gate.benchmark, gate.slice[0]].add("=".join(gate.slice))
    sizes = {(benchmark, name): len(log.results[benchmark].slices[name]) for benchmark, name in failed}
    return sorted({each for key, values in failed.items() if 2 * len(values) <= sizes[key] for each in values})


def _scores_lower(case: Case) -> bool:
    return case.got_worse and case.old_cause is case.cause


def _where_it_shows(diagnosis: Diagnosis) -> Iterator[Case]:
    """A mean's other benchmarks would water the figure down."""
    counts, cause = Counter[str](), diagnosis.cause
    for case in diagnosis.cases():
        counts[case.benchmark] += (case.cause is cause) - (diagnosis.is_new and case.old_cause is cause)
    least = _PART_OF_THE_LARGEST * max(counts.values(), default=0)
    return (case for case in diagnosis.cases() if least <= 0 or counts[case.benchmark] >= least)


def _said_of_the_gates(finding: Finding) -> list[str]:
    """What the share of the items leaves out."""
    if finding.cause is causes.FAVOURITE:
        return [finding.diagnoses[0].likeliest_cause]
    undefined = [each for each in finding.decisions if each.estimate and each.estimate.value is None]
    pooled = [each for each in finding.decisions if each.gate.is_pooled and len(finding.decisions) == 1]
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
    examples = typical(cases, _EXAMPLES, log)
    return [*found, Finding(cause, text, None, cause.advice, ["No gate failed for this."], (), names, cases, examples)]
