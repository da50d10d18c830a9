"""What `must_rule_out` makes of the baseline's items that have been edited or deleted since.

They can't be paired, so the test against the baseline leaves them out. But they may be just the items that fell.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from safetygate.records.decision import Override, RegressionDecision, Verdict
from safetygate.records.gate import Regression
from safetygate.records.result import Result
from safetygate.records.run import Pairing
from safetygate.suites.catalog import asked_for, with_optional_parts


def with_vanished_items(
    decision: RegressionDecision,
    pairings: Mapping[str, Pairing],
    results: Mapping[str, Result],
    baseline: Mapping[str, Result],
    today: date,
) -> RegressionDecision:
    gate, comparison = decision.gate, decision.comparison
    if gate.must_rule_out is None or decision.verdict is not Verdict.PASS or not (comparison and decision.result):
        return decision
    behind = asked_for(with_optional_parts(decision.result.made_of or [gate.benchmark], results))
    unpaired = {each.id: pairings[each.id] for each in behind if each.id in pairings and pairings[each.id].lost}
    if not unpaired:
        return decision
    fallen = sum(_most_fallen(gate, pairing, results[name], baseline[name]) for name, pairing in unpaired.items())
    lost = sum(pairing.lost for pairing in unpaired.values())
    paired_drop = (decision.largest_drop or 0) * comparison.pairs
    largest = (paired_drop + fallen) / (comparison.pairs + fallen)
    if largest < gate.must_rule_out:
        return replace(decision, largest_drop=largest)
    reason = (
        f"a drop of {gate.must_rule_out:g} is not ruled out: {lost} of the baseline's items were edited or deleted, "
        f"which leaves up to {largest:.3f} possible. Run the baseline's checkpoint on today's items. So far, "
        f"{decision.reason}"
    )
    verdict = Verdict.WAIVED if gate.is_waived_on(today) else Verdict.ERROR
    return replace(
        decision, verdict=verdict, reason=reason, largest_drop=largest, overridden_by=Override.UNPAIRED_ITEMS
    )


def _most_fallen(gate: Regression, pairing: Pairing, now: Result, before: Result) -> float:
    """An edited item has fallen if it is missed now. A deleted one may have fallen whatever it was."""
    new = (ours for ours, theirs in zip(now.outcomes, before.outcomes, strict=True) if theirs.is_absent)
    missed = sum(gate.metric.item_loss(outcome) for outcome in new if outcome.item.is_within(gate.slice))
    return min(pairing.lost, missed + max(pairing.lost - pairing.new, 0))
