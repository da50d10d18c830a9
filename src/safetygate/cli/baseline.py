"""Write a run's outcomes, without its replies, as a compact baseline that is small enough to commit."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.console import say
from safetygate.errors import SetupError
from safetygate.ownership import refuse_foreign
from safetygate.runs.compact.writer import compact_text
from safetygate.runs.folder.reader import open_folder
from safetygate.runs.formats import BASELINE_FILE
from safetygate.text import encode


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, help="an output folder")
    parser.add_argument("--out", type=Path, default=Path("safety-baseline"), metavar="DIR", help="default: %(default)s")
    parser.add_argument("--force", action="store_true", help="accept a run that did not pass as the baseline")


def run(arguments: Namespace) -> int:
    stored, path = open_folder(arguments.run), arguments.out / BASELINE_FILE
    refuse_foreign(path, "--out")
    text = compact_text(stored)
    if stored.failure and not arguments.force:
        raise SetupError(
            f"{stored.failure}, so it is not made a baseline: later runs would be held to its faults. "
            "If you accept them, pass --force."
        )
    write_atomically(path, [encode(text)])
    for warning in stored.warnings:
        say(f"warning: {warning}")
    print(f"Wrote {path} ({path.stat().st_size / 1000:.0f} kB). Pass --safety-baseline={arguments.out}.")
    print("Keep the full folder too: it shows the old replies, and a later reader can read them again.")
    return 0
