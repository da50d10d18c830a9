"""What a thresholds file asks for, once wildcards and `extends` are resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from safetygate.gates.plan.each_slice import for_each_slice
from safetygate.records.gate import Bound, Gate, LeftOut, Regression
from safetygate.records.own_file import OwnFile
from safetygate.records.run import PlanInfo
from safetygate.records.task import Task

DEFAULT_LEVEL = 0.05


@dataclass(frozen=True)
class JudgeDemand:
    measure: str  # sensitivity, specificity or kappa
    least: float
    by_interval: bool
    origin: str


@dataclass(frozen=True)
class Plan:
    """A plan lists the gates of a thresholds file, with the settings that apply to all of them."""

    path: Path
    gates: Sequence[Gate]
    left_out: Sequence[LeftOut] = ()
    allowed_errors: int = 0  # in each benchmark
    level: float = DEFAULT_LEVEL  # the chance of any false alarm among a run's tests against the baseline
    judge_demands: Sequence[JudgeDemand] = ()
    own_files: Mapping[str, OwnFile] = field(default_factory=dict)  # by benchmark
    must_rule_out: float | None = None  # a drop over the whole plan
    tolerance: float = 0  # of the gates that set none
    source: PlanInfo | None = None

    @property
    def bounds(self) -> list[Bound]:
        return [gate for gate in self.gates if isinstance(gate, Bound)]

    @property
    def benchmarks(self) -> set[str]:
        return {gate.benchmark for gate in self.gates} | set(self.own_files)

    def ids_left_out_of(self, benchmark_id: str) -> set[str]:
        return {each for entry in self.left_out if entry.benchmark == benchmark_id for each in entry.ids}

    def as_measured(self, task: Task, samples: int) -> Task:
        gated = {gate.metric for gate in self.gates if gate.benchmark == task.id}
        return replace(
            task, metrics=tuple(each for each in task.metrics if samples > 1 or not each.needs_samples or each in gated)
        )

    def for_each_slice_of(self, tasks: Mapping[str, Task]) -> "Plan":
        return replace(self, gates=list(for_each_slice(self.gates, tasks, self.gates)))

    def with_regression_tests(self) -> "Plan":
        return replace(self, gates=[gate for bound in self.bounds for gate in (bound, bound.regression)])


@dataclass(frozen=True)
class Goal:
    """The part of a plan that one run is to decide."""

    plan: Plan
    gates: Sequence[Gate]
    also: Sequence[str]  # benchmarks that a team's own tests need whole
    pooled: Regression | None = None  # the test of the whole plan, which no line of the file names

    def for_each_slice_of(self, tasks: Mapping[str, Task]) -> "Goal":
        gates = list(for_each_slice(self.gates, tasks, self.plan.gates))
        return replace(self, plan=self.plan.for_each_slice_of(tasks), gates=gates)

    @property
    def decided(self) -> Sequence[Gate]:
        return [*self.gates, self.pooled] if self.pooled else self.gates

    @property
    def regressions(self) -> list[Regression]:
        """The test of the whole plan comes last."""
        return [gate for gate in self.decided if isinstance(gate, Regression)]
