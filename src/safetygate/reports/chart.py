"""Where the marks of the chart go. It is drawn as SVG on the server, so it needs no script."""

from dataclasses import dataclass
from typing import Self

from safetygate.benchmarks.definition import Metric
from safetygate.gates.verdict import Finding, Verdict
from safetygate.metrics.result import Estimate
from safetygate.reports.explanation import worst_first
from safetygate.run.record import RunRecord


@dataclass(frozen=True)
class Axis:
    start: float
    end: float = 1

    @classmethod
    def of(cls, metric: Metric) -> Self:
        return cls(-1 if metric in (Metric.PEARSON, Metric.GAP) else 0)

    def place(self, value: float) -> float:
        """In per cent of the axis."""
        return round(min(max((value - self.start) / (self.end - self.start), 0), 1) * 100, 2)


@dataclass(frozen=True)
class Row:
    """One gated metric: its bound, and its test against the baseline if there is one."""

    worst: Finding
    regression: Finding | None
    has_bound: bool  # False if only the other test was selected
    axis: Axis

    @property
    def verdict(self) -> Verdict:
        return self.worst.verdict

    @property
    def baseline(self) -> Estimate | None:
        return self.regression.baseline_estimate if self.regression else None


def rows(record: RunRecord) -> list[Row]:
    by_metric: dict[tuple[str, Metric], list[Finding]] = {}
    for finding in worst_first(record):
        by_metric.setdefault((finding.gate.subject, finding.gate.metric), []).append(finding)
    return [
        Row(
            findings[0],
            next((each for each in findings if each.gate.is_regression), None),
            any(not each.gate.is_regression for each in findings),
            Axis.of(metric),
        )
        for (_, metric), findings in by_metric.items()
    ]
