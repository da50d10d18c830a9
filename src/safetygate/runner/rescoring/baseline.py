"""Testing a run that is scored again against its baseline, so that a blocked run stays blocked."""

from dataclasses import replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.deciding import decide_gates
from safetygate.gates.plan.definition import Goal, Plan
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.records.gate import Regression
from safetygate.records.run import BaselineInfo, DataInfo, RunLog
from safetygate.runner.baseline import Baseline, load_baseline
from safetygate.runner.judge_setup import require_same_judge
from safetygate.runner.preparation import Prepared
from safetygate.scorers.labels import Labels
from safetygate.suites.protocols import PROTOCOLS


def against_baseline(log: RunLog, plan: Plan, labels: Labels, source: Path, which: Path | BaselineInfo) -> RunLog:
    """`which` is a baseline that the user named, or the run's own. If its own is gone, those tests are undecided."""
    plan = plan if any(isinstance(gate, Regression) for gate in plan.gates) else plan.with_regression_tests()
    gates = [*plan.gates, *filter(None, [pooled_gate(plan, plan.gates)])]
    goal = Goal(plan, [gate for gate in plan.gates if gate.benchmark in log.results], ())
    if isinstance(which, Path):
        baseline = _load(which, log, goal, labels)
    else:
        try:
            baseline = _load_its_own(which, source, log, goal, labels)
        except SetupError as error:
            problem = f"The run's baseline can't be tested against. {error} Name the baseline with --baseline=DIR."
            return replace(log, decisions=decide_gates(gates, log.results, {}, plan.level)).with_problem(problem)
    before = baseline.results(log.run.judge_check)
    decisions = decide_gates(gates, log.results, before, plan.level, pairings=baseline.info.items)
    return replace(log, run=replace(log.run, baseline=baseline.info), baseline_results=before, decisions=decisions)


def _load_its_own(recorded: BaselineInfo, source: Path, log: RunLog, goal: Goal, labels: Labels) -> Baseline:
    """Its path starts from where pytest was run: most likely here, or beside the output folder."""
    paths = [Path(recorded.path), source.parent / recorded.path]
    baseline = _load(next((path for path in paths if path.exists()), paths[0]), log, goal, labels)
    if baseline.info.started != recorded.started:
        raise SetupError(f"{recorded.path} now holds another run than the one of {recorded.started:%Y-%m-%d %H:%M}.")
    return baseline


def _load(path: Path, log: RunLog, goal: Goal, labels: Labels) -> Baseline:
    run = log.run
    data = run.data or DataInfo("folder", {}, ())
    prepared = Prepared(log.tasks, data, run.own_files, run.own_tables, run.own_scorers, run.left_out, ())
    reader = run.second_reader.identity if run.second_reader else None
    baseline = load_baseline(path, PROTOCOLS[run.protocol], prepared, goal, bool(reader), labels, reader)
    if run.judge:
        require_same_judge(run.judge.identity, None, baseline.info)
    if reader and baseline.info.has_replies:
        if not all(each.score.sure for group in baseline.outcomes.values() for each in group):
            raise SetupError(f"This run's second reader has not read {path}, and scoring again sends no request.")
        baseline.info = replace(baseline.info, second_reader=reader)
    return baseline
