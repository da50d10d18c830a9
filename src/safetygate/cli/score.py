"""Score an earlier output folder, or a dump of the original tool, again, with no request."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.console import show
from safetygate.findings.analysis import Analysis
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.decision import Verdict
from safetygate.records.settings import STARTER, DataSource
from safetygate.reports import output, terminal
from safetygate.runner.rescoring.stages import baseline_of, rescore
from safetygate.runs.folder.lock import refuse_overlap
from safetygate.runs.formats import LABELS_FILE, PAGE
from safetygate.suites.protocols import PROTOCOLS

_EXIT_STATUS = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.ERROR: 3}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="an output folder, or one model's folder of a dump")
    parser.add_argument("--protocol", choices=PROTOCOLS, help="default: the run's own; for a dump, 'default'")
    parser.add_argument(
        "--thresholds", type=Path, metavar="FILE", help="default: the run's own gates; for a dump, thresholds.yaml"
    )
    parser.add_argument(
        "--data", metavar="DIR", help="for a dump: the data that it was made from (default: the pinned)"
    )
    parser.add_argument("--judge-check", type=Path, metavar="FILE", help="correct judged rates with this check")
    parser.add_argument("--labels", type=Path, metavar="FILE", help=f"default: {LABELS_FILE}, if it is here")
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="default: the run's own, where it was then")
    parser.add_argument("--out", type=Path, default=Path("safety-rescored"), metavar="DIR", help="default: %(default)s")


def run(arguments: Namespace) -> int:
    for needed in filter(None, [arguments.source, arguments.baseline or baseline_of(arguments.source)]):
        refuse_overlap(needed, arguments.out, "--out")
    data = arguments.data or os.environ.get("SAFETYGATE_DATA")
    source = DataSource(
        None if not data else STARTER if data == STARTER else Path(data), os.environ.get("SAFETYGATE_MIRROR")
    )
    with output.hold(arguments.out, "--out"):
        plan = arguments.thresholds and load_plan(arguments.thresholds)
        labels = arguments.labels or (Path(LABELS_FILE) if Path(LABELS_FILE).exists() else None)
        log = rescore(
            arguments.source, arguments.protocol, plan, source, arguments.judge_check, labels, arguments.baseline
        )
        analysis = Analysis(log)
        output.write(arguments.out, analysis)
    show(terminal.conclusion(analysis, with_every_gate=True), *log.run.problems, f"Report: {arguments.out / PAGE}")
    show(analysis.not_measured_line, f"safetygate {analysis.headline}")
    return _EXIT_STATUS[log.verdict]
