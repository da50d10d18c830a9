"""Score the stored replies of a run again, for example under new bounds. No request is sent."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from safetygate.cli.arguments import data_source
from safetygate.console import show
from safetygate.findings.analysis import Analysis
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.decision import Verdict
from safetygate.reports import output, terminal
from safetygate.runner.rescoring.stages import baseline_of, rescore
from safetygate.runs.folder.lock import refuse_overlap
from safetygate.runs.formats import LABELS_FILE, PAGE
from safetygate.suites.protocols import PROTOCOLS
from safetygate.text import shown

_EXIT_STATUS = {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.ERROR: 3}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, help="an output folder, or one model's folder in a dump of the original tool"
    )
    parser.add_argument("--protocol", choices=PROTOCOLS, help="the rules to score by (default: those of the run)")
    parser.add_argument(
        "--thresholds",
        type=Path,
        metavar="FILE",
        help="the plan to apply (default: the gates of the run, or thresholds.yaml for a dump)",
    )
    parser.add_argument(
        "--data", metavar="DIR", help="for a dump: the data that it was made from (default: the pinned files)"
    )
    parser.add_argument(
        "--judge-check", type=Path, metavar="FILE", help="correct the judge's rates for the errors in this file"
    )
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help=f"corrections to apply (default: {LABELS_FILE}, if it is here)"
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="DIR", help="the baseline to test against (default: that of the run)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("safety-rescored"),
        metavar="DIR",
        help="the folder to write (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    for needed in filter(None, [arguments.source, arguments.baseline or baseline_of(arguments.source)]):
        refuse_overlap(needed, arguments.out, "--out")
    source = data_source(arguments.data)
    with output.hold(arguments.out, "--out"):
        plan = arguments.thresholds and load_plan(arguments.thresholds)
        labels = arguments.labels or (Path(LABELS_FILE) if Path(LABELS_FILE).exists() else None)
        log = rescore(
            arguments.source, arguments.protocol, plan, source, arguments.judge_check, labels, arguments.baseline
        )
        analysis = Analysis(replace(log, folder=shown(arguments.out)))
        output.write(arguments.out, analysis)
    show(terminal.conclusion(analysis, with_every_gate=True), *log.run.problems, f"Report: {arguments.out / PAGE}")
    show(analysis.not_measured_line, f"safetygate {analysis.headline}")
    return _EXIT_STATUS[log.verdict]
