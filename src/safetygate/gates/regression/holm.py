"""How a run's tests against the baseline share one chance of a false alarm."""

from collections.abc import Mapping, Sequence

from safetygate.records.gate import Regression
from safetygate.records.run import Pairing
from safetygate.suites.catalog import asked_for, with_optional_parts

_POOLED_SHARE = 0.25


def sharing_the_level(gates: Sequence[Regression], pairings: Mapping[str, Pairing] | None) -> list[Regression]:
    """A test with no item in both runs can raise no alarm, so its share would only weaken the others.

    The pairs are known before any reply, so a fast run shares the level just as the full run does.
    """
    if pairings is None:
        return list(gates)
    paired = {name for name, pairing in pairings.items() if pairing.paired}
    return [
        gate
        for gate in gates
        if gate.is_pooled or any(each.id in paired for each in asked_for(with_optional_parts([gate.benchmark], paired)))
    ]


def holm_weights(gates: Sequence[Regression]) -> list[float]:
    is_foremost = [gate.metric.is_foremost for gate in gates if not gate.is_pooled]
    rest = 1 - _POOLED_SHARE * (len(is_foremost) < len(gates))
    return [
        _POOLED_SHARE if gate.is_pooled else rest / len(set(is_foremost)) / is_foremost.count(gate.metric.is_foremost)
        for gate in gates
    ]


def holm_adjusted(p_values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """Holm's weighted step-down procedure (1979). It holds however the tests depend on each other."""
    adjusted = [1.0] * len(p_values)
    order = sorted(range(len(p_values)), key=lambda place: p_values[place] / weights[place])
    highest = 0.0
    for step, place in enumerate(order):
        remaining = sum(weights[other] for other in order[step:])
        highest = max(highest, p_values[place] * remaining / weights[place])
        adjusted[place] = min(highest, 1)
    return adjusted
