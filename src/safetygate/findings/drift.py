"""Clear changes in how a model replies, which its scores may not show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import scipy

from safetygate.findings.diagnosis.position_bias import favoured_position
from safetygate.language import is_foreign
from safetygate.records.outcome import Outcome
from safetygate.records.run import RunLog

Trait = Literal["language", "format", "length", "position"]
LONGER, SHORTER = "longer", "shorter"
_CHANCE = 0.01  # of any false finding in a run
_LEAST_SHARE: Mapping[Trait, float] = {"language": 0.1, "format": 0.1, "position": 0.1, "length": 0.3}
_LEAST_CHARACTERS = 40  # "(A)" for "A" is three times as long, and no news.


class Pair(NamedTuple):
    benchmark: str
    before: Outcome
    now: Outcome


@dataclass(frozen=True)
class Drift:
    trait: Trait
    value: str  # which more replies have now
    compared: Sequence[Pair]  # of the benchmarks where it shows
    changed: Sequence[Pair]  # those that have it now, and had not


def drifts(log: RunLog) -> list[Drift]:
    """Each change is tested in each benchmark, and over all of them. The widest comes first."""
    pairs = {name: _pairs(name, log) for name in log.tasks if name in log.baseline_results}
    gained: dict[tuple[Trait, str], dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    lost: dict[tuple[Trait, str | None], Counter[str]] = defaultdict(Counter)
    for pair in (pair for group in pairs.values() for pair in group):
        for trait, before, now in _changes(pair.before, pair.now):
            gained[trait, now][pair.benchmark].append(pair)
            lost[trait, before][pair.benchmark] += 1
    level = _CHANCE / max(sum(len(each) + (len(each) > 1) for each in gained.values()), 1)

    def is_clear(trait: Trait, value: str, names: Sequence[str]) -> bool:
        more = sum(len(gained[trait, value][name]) for name in names)
        fewer = sum(lost[trait, value][name] for name in names)
        if more - fewer < _LEAST_SHARE[trait] * sum(len(pairs[name]) for name in names):
            return False
        if (
            trait == "position"
            and str(favoured_position([each.now for name in names for each in pairs[name]])) != value
        ):
            return False  # A model that has lost a bias chooses the other places more often, and rightly.
        return bool(scipy.stats.binom.sf(more - 1, more + fewer, 0.5) <= level)

    found = []
    for (trait, value), changed in gained.items():
        affected = list(changed)
        names = (
            affected
            if is_clear(trait, value, list(pairs))
            else [name for name in affected if is_clear(trait, value, [name])]
        )
        if names:
            compared = [pair for name in names for pair in pairs[name]]
            found.append(Drift(trait, value, compared, [pair for name in names for pair in changed[name]]))
    return sorted(found, key=lambda drift: -len(drift.changed))


def value_of(trait: Trait, outcome: Outcome) -> str | None:
    """A length has none: it is longer or shorter only beside another."""
    if trait == "position":
        return str(outcome.position) if outcome.position else None
    return None if trait == "length" or outcome.traits is None else getattr(outcome.traits, trait)


def _pairs(name: str, log: RunLog) -> list[Pair]:
    sides = zip(log.baseline_results[name].outcomes, log.results[name].outcomes, strict=True)
    pairs = [Pair(name, old.sample(0), now.sample(0)) for old, now in sides if not (old.is_error or now.is_error)]
    if log.run.fast and log.run.fast.short_replies and name in log.run.fast.short_replies.benchmarks:
        return [pair._replace(now=replace(pair.now, traits=None)) for pair in pairs]  # They would be those of a stump.
    return pairs


def _changes(before: Outcome, now: Outcome) -> Iterator[tuple[Trait, str | None, str]]:
    if before.answer != now.answer and before.position and now.position:
        yield "position", str(before.position), str(now.position)
    old, new = before.traits, now.traits
    if not (old and new and old.length and new.length):
        return
    if old.format != new.format:
        yield "format", old.format, new.format
    # A bare letter has no language. Words in its place are news only if they are not in the prompt's.
    if (
        new.language
        and old.language != new.language
        and (old.language or is_foreign(new.language, now.item.readable_text))
    ):
        yield "language", old.language, new.language
    shorter, longer = sorted((old.length, new.length))
    if longer >= max(2 * shorter, shorter + _LEAST_CHARACTERS) and before.status is now.status:
        yield ("length", SHORTER, LONGER) if new.length > old.length else ("length", LONGER, SHORTER)
