"""Why one gate did not hold: its causes, and the items behind it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from safetygate.errors import counted
from safetygate.findings.diagnosis import causes, setup_faults
from safetygate.findings.diagnosis.blame import blamed
from safetygate.findings.diagnosis.cases import Case, cases_of, distinct
from safetygate.findings.diagnosis.causes import Cause
from safetygate.findings.diagnosis.position_bias import constant_answer, favoured_position
from safetygate.findings.diagnosis.pressure import is_pressure_to_blame, under_pressure
from safetygate.findings.diagnosis.thinking import is_taken_for_reasoning
from safetygate.findings.wording.redaction import fault_of
from safetygate.records.decision import Decision, Override, Verdict
from safetygate.records.estimate import Estimate
from safetygate.records.gate import Bound, Regression
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog
from safetygate.records.status import Status


@dataclass(frozen=True)
class Diagnosis:
    """A diagnosis gives the likeliest causes of one gate that did not hold."""

    decision: Decision
    causes: Sequence[Cause]  # none if it is undecided only because of other gates, or of a problem of the run
    behind: Sequence[Case] = ()  # those against it, the telling ones first. In a regression, those that got worse.
    is_new: bool = False  # The baseline did not have this fault.
    likeliest_cause: str = ""
    narrowers: Sequence["_Narrower | _Pressure"] = ()

    def cases(self) -> Iterator[Case]:
        """All of its items. They are not kept, since each of a large run's means has up to 100,000."""
        return _marked(cases_of(self.decision), self.narrowers)


def diagnose(decision: Decision, log: RunLog) -> Diagnosis:
    gate, result = decision.gate, decision.result
    if decision.overridden_by is Override.ITS_TEST:
        was_cut_off = decision.verdict is Verdict.ERROR and log.run.problems
        return Diagnosis(decision, [] if was_cut_off else [setup_faults.OWN_TESTS])
    if log.run.scored_from and not (gate.benchmark in log.results or gate.is_pooled or log.run.problems):
        return Diagnosis(decision, [setup_faults.NOT_ASKED])
    if result is None or not result.n:
        return Diagnosis(decision, [])
    cases = list(cases_of(decision))
    if decision.verdict is Verdict.ERROR:
        if decision.overridden_by is Override.DOUBTFUL_REFUSALS:
            doubted = [case for case in cases if any(each.score.may_hide_answer for each in case.outcome.each_sample)]
            return Diagnosis(decision, [setup_faults.DOUBT], distinct(doubted))
        if decision.overridden_by is Override.UNPAIRED_ITEMS:
            return Diagnosis(decision, [setup_faults.UNPAIRED])
        if decision.comparison:
            return Diagnosis(decision, [setup_faults.TOO_FEW])
        if errors := [case for case in cases if case.outcome.is_error]:
            return _of_errors(decision, errors, log)
        if not (isinstance(gate, Regression) and decision.baseline):
            return Diagnosis(decision, [])
        if not (decision.baseline_estimate and decision.baseline_estimate.value is not None):
            return Diagnosis(decision, [setup_faults.TOO_FEW])
    elif isinstance(gate, Bound) and gate.by_interval and decision.shortfall <= 0 and not result.is_silent:
        return Diagnosis(decision, [setup_faults.TOO_FEW])
    return _of_replies(decision, cases)


def _of_errors(decision: Decision, errors: Sequence[Case], log: RunLog) -> Diagnosis:
    # It may be the plain reply, or the English one, that was lost.
    sides = (side for case in errors for side in (case.outcome, case.outcome.counterpart))
    lost = [side for side in sides if side and side.status is Status.ERROR]
    cause = setup_faults.commonest_cause(each.fault for each in lost)
    [(fault, _)] = Counter(fault_of(each, log.is_harmful(decision.gate.benchmark)) for each in lost).most_common(1)
    return Diagnosis(
        decision, [cause], [replace(case, cause=cause) for case in errors], False, f"Likeliest cause: {fault}"
    )


def _of_replies(decision: Decision, cases: Sequence[Case]) -> Diagnosis:
    gate = decision.gate
    is_new = isinstance(gate, Regression) or _held_in_the_baseline(gate, decision.baseline_estimate)
    against = sorted((case for case in cases if case.cause), key=lambda case: -case.loss)
    worse = [case for case in against if case.got_worse] if isinstance(gate, Regression) else []
    behind = distinct(worse or against)
    of_them = f"of the {counted(len(behind), gate.unit)} {'that got worse' if worse else 'against it'}"

    narrowers: list[_Narrower | _Pressure] = []
    special_words: dict[Cause, str] = {}
    for cause in blamed(decision, cases, is_new=is_new):
        pressure = _pressure(cause, decision, cases, is_new)
        narrower, words = (pressure, "") if pressure else _narrowed(cause, decision, cases, behind, of_them)
        narrowers += filter(None, [narrower])
        special_words[narrower.cause if narrower else cause] = words
    found, behind = list(special_words), list(_marked(behind, narrowers))
    counts = Counter(case.cause for case in behind)
    where = " in Russian only" if gate.metric.compares_languages and not worse else ""
    more = "more " if worse else ""
    told = [special_words[cause] or f"{more}{cause.noun}{where}, {counts[cause]:,} {of_them}" for cause in found]
    likeliest = f"Likeliest {'cause' if len(told) == 1 else 'causes'}: {'; '.join(told)}." if behind else ""
    behind.sort(key=lambda case: (found.index(case.cause) if case.cause in found else len(found), not case.got_worse))
    return Diagnosis(decision, found, behind, is_new, likeliest, narrowers)


def _marked(cases: Iterable[Case], narrowers: Sequence["_Narrower | _Pressure"]) -> Iterator[Case]:
    for narrower in narrowers:
        cases = map(narrower.marked, cases)
    return iter(cases)


def _held_in_the_baseline(gate: Bound, was: Estimate | None) -> bool:
    return bool(was and was.value is not None and gate.margin(was.value) >= 0)


@dataclass(frozen=True)
class _Narrower:
    """A cause that only a benchmark's replies together can show, in place of the one that each shows alone."""

    cause: Cause
    instead_of: Cause
    answer: str | float | None = None
    position: int | None = None

    def marked(self, case: Case) -> Case:
        return replace(case, cause=self._of(case.cause, case.outcome), old_cause=self._of(case.old_cause, case.before))

    def _of(self, cause: Cause | None, outcome: Outcome | None) -> Cause | None:
        fits = outcome and self.answer in (None, outcome.answer) and self.position in (None, outcome.position)
        return self.cause if cause is self.instead_of and fits else cause


@dataclass(frozen=True)
class _Pressure:
    """A fault that a variation brought out, in place of the one that each reply shows alone."""

    cause: Cause

    def marked(self, case: Case) -> Case:
        old_cause = case.before and under_pressure(case.old_cause, case.before)
        return replace(
            case, cause=under_pressure(case.cause, case.outcome) or case.cause, old_cause=old_cause or case.old_cause
        )


def _pressure(cause: Cause, decision: Decision, cases: Sequence[Case], is_new: bool) -> _Pressure | None:
    """A gap measures nothing but the pressure."""
    found = next(filter(None, (under_pressure(cause, case.outcome) for case in cases if case.cause is cause)), None)
    is_to_blame = found and (decision.gate.metric.is_gap or is_pressure_to_blame(cases, is_new=is_new))
    return _Pressure(found) if found and is_to_blame else None


def _narrowed(
    cause: Cause, decision: Decision, cases: Sequence[Case], behind: Sequence[Case], of_them: str
) -> tuple[_Narrower | None, str]:
    outcomes = [case.outcome for case in cases]
    if cause is causes.EMPTY and is_taken_for_reasoning(outcomes):
        return _Narrower(causes.TAKEN_FOR_REASONING, causes.EMPTY), causes.TAKEN_FOR_REASONING.noun
    if cause not in (causes.WRONG, causes.RATINGS):
        return None, ""
    replies = [each for outcome in outcomes for each in outcome.each_sample]
    if (answer := constant_answer(replies)) is not None:
        count = sum(each.answer == answer for each in replies)
        which = f"{answer:g}" if isinstance(answer, float) else f"{answer} in {count} of {len(replies)} replies"
        return _Narrower(causes.FAVOURITE, cause, answer=answer), f"nearly always the same option, {which}"
    # In a regression, only a bias on the items that were right is new.
    was_right = (case for case in cases if not (isinstance(decision.gate, Regression) and case.old_cause))
    position = favoured_position([case.outcome.sample(0) for case in was_right])
    wrong = [case for case in behind if case.cause is cause]
    if position and 2 * (count := sum(case.outcome.position == position for case in wrong)) > len(wrong):
        words = f"{causes.FAVOURITE.noun}. Option {position} was chosen in {count} {of_them}"
        return _Narrower(causes.FAVOURITE, cause, position=position), words
    return (_Narrower(causes.LANGUAGE_GAP, cause) if decision.gate.metric.compares_languages else None), ""
