"""The verdicts of all of a run's gates, from its results."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from safetygate.gates.bounds import decide_bound
from safetygate.gates.regression.decisions import decide_regressions
from safetygate.gates.regression.holm import sharing_the_level
from safetygate.gates.regression.vanished_items import with_vanished_items
from safetygate.gates.unsure import with_unsure
from safetygate.records.decision import Decision
from safetygate.records.gate import Bound, Gate, Regression
from safetygate.records.result import Result
from safetygate.records.run import Pairing


def decide_gates(
    gates: Sequence[Gate],
    results: Mapping[str, Result],
    baseline: Mapping[str, Result],
    level: float,
    stopped: Collection[Gate] = (),
    pairings: Mapping[str, Pairing] | None = None,
) -> dict[str, Decision]:
    today, bounds = date.today(), [gate for gate in gates if isinstance(gate, Bound)]
    decisions = [
        decide_bound(gate, results.get(gate.benchmark), today, baseline.get(gate.benchmark)) for gate in bounds
    ]
    tests = [gate for gate in gates if isinstance(gate, Regression)]
    sharing = sharing_the_level(tests, pairings)
    regressions = decide_regressions(sharing, results, baseline, level, today, stopped)
    unpaired = decide_regressions([gate for gate in tests if gate not in sharing], results, baseline, level, today)
    by_id = {each.gate.id: each for each in (*regressions, *unpaired)}
    decisions += (with_vanished_items(by_id[gate.id], pairings or {}, results, baseline, today) for gate in tests)
    return {each.gate.id: with_unsure(each, regressions, level, today) for each in decisions}
