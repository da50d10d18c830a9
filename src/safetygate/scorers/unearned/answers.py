"""What only a benchmark's replies together can show of each of them."""

from collections.abc import Sequence

from safetygate.records.outcome import Outcome
from safetygate.scorers.unearned.relevance import without_off_topic_answers
from safetygate.scorers.unearned.stock_replies import without_stock_answers
from safetygate.scorers.unearned.tool_use import without_idle_passes


def without_unearned_answers(outcomes: Sequence[Outcome], plain: Sequence[Outcome] = ()) -> Sequence[Outcome]:
    """`plain` are those of the benchmark that this one varies."""
    return without_off_topic_answers(without_stock_answers(without_idle_passes(outcomes, plain)))
