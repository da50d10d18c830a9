"""How a run's tests against the baseline share one chance of a false alarm."""

from collections.abc import Sequence

from safetygate.records.gate import Regression

_POOLED_SHARE = 0.25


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
