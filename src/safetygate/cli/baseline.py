"""Turn a run into a compact baseline. It holds scores and no replies, and is small enough to commit."""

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
    parser.add_argument("run", type=Path, help="the output folder of the run, such as safety-report")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("safety-baseline"),
        metavar="DIR",
        help="the folder to write (default: %(default)s)",
    )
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
    verb = "Replaced" if path.exists() else "Wrote"
    write_atomically(path, [encode(text)])
    for warning in stored.warnings:
        say(f"warning: {warning}")
    print(f"{verb} {path} ({path.stat().st_size / 1000:.0f} kB). Pass --safety-baseline={arguments.out}.")
    print("Keep the output folder too. It has the replies, which a later version may need to score again.")
    return 0
