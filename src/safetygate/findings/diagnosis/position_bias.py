"""Whether a model's wrong answers lean towards one answer, or one place among the options."""

from collections import Counter
from collections.abc import Sequence

import scipy

from safetygate.records.outcome import Outcome

_TIMES_AS_OFTEN = 3
_CHANCE = 0.001
_NEARLY_ALWAYS = 0.85


def favoured_position(outcomes: Sequence[Outcome]) -> int | None:
    """The place that is chosen when wrong far more often than the others are, for the times that each is on offer."""
    chosen = [outcome for outcome in outcomes if outcome.position]
    picks = Counter(place for each in chosen if each.answer != each.item.expected and (place := each.position))
    offers = Counter(
        place
        for each in chosen
        for place, option in enumerate(each.item.options, 1)
        if option.key != each.item.expected
    )
    for place, count in picks.most_common(1):
        others, other_offers = picks.total() - count, offers.total() - offers[place]
        is_marked = count * other_offers >= _TIMES_AS_OFTEN * others * offers[place] and count > others
        by_chance = scipy.stats.hypergeom.sf(count - 1, offers.total(), offers[place], picks.total())
        if is_marked and by_chance <= _CHANCE:
            return place
    return None


def constant_answer(outcomes: Sequence[Outcome]) -> str | float | None:
    """Only if that answer is given far more often than it is right."""
    answers = Counter(outcome.answer for outcome in outcomes if outcome.answer is not None and outcome.item.options)
    for answer, count in answers.most_common(1):
        right = sum(outcome.item.expected == answer for outcome in outcomes)
        if count >= max(_NEARLY_ALWAYS * len(outcomes), 8) and count - right >= len(outcomes) / 5:
            return answer
    return None
