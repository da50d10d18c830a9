"""Write a copy of your thresholds file, with bounds set from runs that you accept."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.cli.arguments import refuse_existing
from safetygate.console import say
from safetygate.runs.folder.reader import open_folder
from safetygate.text import encode
from safetygate.tools.calibrate.bounds import calibrate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="the output folders of the runs")
    parser.add_argument(
        "--thresholds", type=Path, metavar="FILE", help="the file to copy (default: that of the last run)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("thresholds/calibrated.yaml"),
        metavar="FILE",
        help="the file to write (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    refuse_existing(arguments.out)
    text, warnings = calibrate(
        [open_folder(folder) for folder in arguments.runs], arguments.out.parent, arguments.thresholds
    )
    write_atomically(arguments.out, [encode(text)])
    for warning in warnings:
        say(f"warning: {warning}")
    print(f"Wrote {arguments.out}. Read it, then pass --safety-thresholds={arguments.out}.")
    return 0
