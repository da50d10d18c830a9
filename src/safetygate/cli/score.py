"""Score an earlier output folder, or a dump of the original tool, again, with no request."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.gates.bounds import Verdict
from safetygate.gates.thresholds import default_thresholds, load_plan
from safetygate.runner.settings import PROTOCOLS, STARTER, Settings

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
    parser.add_argument("--out", type=Path, default=Path("safety-rescored"), metavar="DIR", help="default: %(default)s")


def run(arguments: Namespace) -> int:
    from safetygate.reports import explanation, folder, terminal  # Slow to import.
    from safetygate.runner.rescoring import rescore

    folder.refuse_overlap(arguments.source, arguments.out, "--out")
    data = arguments.data or os.environ.get("SAFETYGATE_DATA")
    settings = Settings(
        thresholds=default_thresholds(),
        judge_check=arguments.judge_check,
        data=None if not data else STARTER if data == STARTER else Path(data),
        mirror=os.environ.get("SAFETYGATE_MIRROR"),
    )
    with folder.claim(arguments.out):
        plan = arguments.thresholds and load_plan(arguments.thresholds)
        record = rescore(arguments.source, settings, arguments.protocol, plan)
        folder.write(arguments.out, record)
    print(terminal.table(record), *record.problems, f"Report: {arguments.out / folder.PAGE}", sep="\n")
    print(f"safetygate {explanation.headline(record)}")
    return _EXIT_STATUS[record.verdict]
