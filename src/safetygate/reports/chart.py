"""Where the marks of the chart go. It is drawn as SVG on the server, so it needs no script."""

from dataclasses import dataclass

from safetygate.records.estimate import Estimate
from safetygate.records.gate import Decision, Verdict
from safetygate.records.result import Metric
from safetygate.records.run import RunLog
from safetygate.reports.explanation import worst_first


@dataclass(frozen=True)
class Axis:
    start: float
    end: float = 1

    def place(self, value: float) -> float:
        """In per cent of the axis."""
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 2)


@dataclass(frozen=True)
class ChartRow:
    """One gated metric: its bound, and its test against the baseline if there is one."""

    worst: Decision
    regression: Decision | None
    has_bound: bool  # False if only the other test was selected
    axis: Axis

    @property
    def verdict(self) -> Verdict:
        return self.worst.verdict

    @property
    def baseline(self) -> Estimate | None:
        return self.regression.baseline_estimate if self.regression else None


def rows(log: RunLog) -> list[ChartRow]:
    by_metric: dict[tuple[str, Metric], list[Decision]] = {}
    for decision in worst_first(log):
        by_metric.setdefault((decision.gate.subject, decision.gate.metric), []).append(decision)
    return [
        ChartRow(
            decisions[0],
            next((each for each in decisions if each.gate.is_regression), None),
            any(not each.gate.is_regression for each in decisions),
            Axis(metric.lowest),
        )
        for (_, metric), decisions in by_metric.items()
    ]
