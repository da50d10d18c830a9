"""What is to be scored again: an output folder, or a dump of the original tool."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import default_thresholds, load_plan
from safetygate.records.decision import Verdict
from safetygate.records.run import RunInfo, ScoredFrom
from safetygate.records.settings import DataSource
from safetygate.runner import partial_runs
from safetygate.runner.preparation import data_info
from safetygate.runs import dumps
from safetygate.runs.folder.reader import OutputFolder
from safetygate.runs.folder.recorded_plan import recorded_plan
from safetygate.runs.formats import ITS_TEST, BenchmarkEntry
from safetygate.runs.replay import Recorded
from safetygate.suites.catalog import derivable_from
from safetygate.suites.protocols import PUBLISHED


@dataclass(frozen=True)
class RescoringJob:
    """The replies to score again, and under what."""

    run: RunInfo  # as far as it still holds
    recorded: Mapping[str, Recorded]  # by benchmark
    plan: Plan
    entries: Mapping[str, BenchmarkEntry] = field(default_factory=dict)
    other_tests: Mapping[str, Verdict] = field(default_factory=dict)  # They can't be run again, so these stand.


def job_from_folder(stored: OutputFolder, plan: Plan | None) -> RescoringJob:
    run = stored.run
    if run.fast:
        raise SetupError(
            f"The run in {stored.folder} stopped early (--safety-fast), so its replies settle only the bounds that it "
            "had. Run it again; with --safety-checkpoint, no reply is asked for twice."
        )
    reasons = [reason for reason in run.partial if partial_runs.PUBLISHED_NOTE not in reason]
    if stored.file.other_tests:
        reasons.append("the team's own tests were not run again")
    again = replace(
        run,
        started=datetime.now(UTC),
        scored_from=ScoredFrom(str(stored.folder), (run.scored_from or run).protocol, run.asked),
        replicas=(),
        partial=reasons,
        problems=[f"In the run that is scored again: {problem}" for problem in run.problems],
    )
    other_tests = {each.test: each.verdict for each in stored.file.other_tests}
    other_tests |= {
        each.test: each.verdict for each in stored.file.gates if each.test and each.reason.startswith(ITS_TEST)
    }
    plan = plan or recorded_plan(stored)
    return RescoringJob(again, stored.recorded(), plan, stored.file.benchmarks, other_tests)


def job_from_dump(dump: Path, plan: Plan | None, source: DataSource) -> RescoringJob:
    recorded, files, reasons = dumps.read_dump(dump, source)
    data = data_info(files, {})
    reasons += partial_runs.by_data(data)
    if plan is None:
        whole, covered = load_plan(default_thresholds()), derivable_from(recorded)
        plan = replace(whole, gates=[gate for gate in whole.gates if gate.benchmark in covered])
        if len(plan.gates) < len(whole.gates):
            reasons.append(f"the dump covers only {len(plan.gates)} of the plan's {len(whole.gates)} gates")
    origin = ScoredFrom(str(dump), PUBLISHED.name)
    run = RunInfo(model=dump.resolve().name, request={}, scored_from=origin, data=data, partial=reasons)
    return RescoringJob(run, recorded, plan)
