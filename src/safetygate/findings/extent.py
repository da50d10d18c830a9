"""How widely one cause shows among some items, now and in the baseline."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from safetygate.errors import counted, some_of
from safetygate.findings.categories import Category, categories_of, most_grown
from safetygate.findings.diagnosis.cases import Case, distinct, typical
from safetygate.findings.diagnosis.causes import Cause
from safetygate.findings.diagnosis.pressure import was_right_plainly
from safetygate.findings.wording.verdicts import percent
from safetygate.records.item import ItemKey
from safetygate.records.run import RunLog

EXAMPLES = 3


@dataclass(frozen=True)
class Extent:
    now: Sequence[Case]  # that show it
    cases: Sequence[Case]  # of a new fault, those that newly show it; otherwise the same
    benchmarks: Sequence[str]
    share: str
    was: str  # the words that follow the share, if there is a baseline
    details: Sequence[str]
    examples: Sequence[Case]


def extent_of(cause: Cause, among: Iterable[Case], log: RunLog, *, is_new: bool) -> Extent:
    """An item may be among them several times, under several metrics."""
    looked_at: list[Case] = []  # the first, and those that have or had this cause
    has_before: dict[ItemKey, bool] = {}
    sizes = Counter[Category]()  # Growth can show only on the items that the baseline has too.
    for case in among:
        if cause.out_of and not was_right_plainly(case.outcome):
            continue
        if case.key not in has_before and (case.before or not is_new):
            sizes.update(categories_of(case))
        has_before[case.key] = has_before.get(case.key) or bool(case.before)
        if not looked_at or cause in (case.cause, case.old_cause):
            looked_at.append(case)
    now = distinct(sorted((case for case in looked_at if case.cause is cause), key=lambda case: -case.loss))
    had = {case.key: case for case in looked_at if case.old_cause is cause}
    items, paired = len(has_before), sum(has_before.values())
    new = [case for case in now if case.before and (case.key not in had or _scores_lower(case))]
    cases = new if is_new and new else now
    paired_now = [case for case in now if case.before]
    grown = most_grown(paired_now if is_new else now, list(had.values()) if is_new else None, cases, sizes, log)
    of_them = f"; {len(new):,} {'is' if len(new) == 1 else 'are'} new" if paired else ""
    details = [f"{len(now):,} of {items:,} items of {some_of(_benchmarks_of(now or looked_at[:1]))}{of_them}."]
    if log.run.samples > 1:
        details.append(
            f"An item counts here if any of its {log.run.samples} samples shows this{_in_the_baseline(log)}."
        )
    if grown:
        details.append(f"It {'grew' if is_new else 'shows'} most in: {'; '.join(map(str, grown))}.")
    return Extent(
        now=now,
        cases=cases,
        benchmarks=_benchmarks_of(cases or looked_at[:1]),
        share=percent(len(now) / max(items, 1)),
        was=_was(len(paired_now), len(had), paired, items),
        details=details,
        examples=distinct([*(each.example for each in grown), *typical(cases, EXAMPLES, log)])[:EXAMPLES],
    )


def _benchmarks_of(cases: Sequence[Case]) -> list[str]:
    return [name for name, _ in Counter(case.benchmark for case in cases).most_common()]


def _was(now: int, before: int, paired: int, items: int) -> str:
    """`now` and `before` count among the paired items, since two shares compare only if they are of the same items."""
    if not paired:
        return ""
    was = f", was {percent(before / paired)}"
    if paired == items:
        return was
    return f". On the {counted(paired, 'item')} that the baseline has too: {percent(now / paired)}{was}"


def _in_the_baseline(log: RunLog) -> str:
    samples = log.run.baseline.samples if log.run.baseline else log.run.samples
    return "" if samples == log.run.samples else f", while the baseline has {samples}"


def _scores_lower(case: Case) -> bool:
    return case.got_worse and case.old_cause is case.cause
