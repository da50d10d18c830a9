"""Write a run's outcomes, without its replies, as a compact baseline that is small enough to commit."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.runner.compact import write_compact


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="an output folder")
    parser.add_argument("--out", type=Path, default=Path("safety-baseline"), metavar="DIR", help="default: %(default)s")


def run(arguments: Namespace) -> int:
    path = write_compact(arguments.run, arguments.out)
    print(f"Wrote {path} ({path.stat().st_size / 1000:.0f} kB). Pass --safety-baseline={arguments.out}.")
    print("Keep the full folder too: it is needed to show the old replies, and after an upgrade of the reader.")
    return 0
