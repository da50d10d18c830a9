"""Download the benchmark files that a plan needs, or check the copies that you have."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.gates.plan.thresholds import default_thresholds, load_plan
from safetygate.suites.catalog import asked_for, files_needed
from safetygate.suites.data.download import cached_path, fetch
from safetygate.suites.data.pins import Pin, git_blob_sha1, pins


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="also copy the files here, to pass as --safety-data=DIR on an offline machine",
    )
    parser.add_argument(
        "--verify", action="store_true", help="download nothing, and check that no file is missing or edited"
    )
    parser.add_argument(
        "--thresholds", type=Path, metavar="FILE", help="the plan whose files you need (default: thresholds.yaml)"
    )
    parser.add_argument(
        "--mirror",
        metavar="URL",
        default=os.environ.get("SAFETYGATE_MIRROR"),
        help="download from this copy of a data folder",
    )


def run(arguments: Namespace) -> int:
    plan = load_plan(arguments.thresholds or default_thresholds())
    names = files_needed(asked_for(gate.benchmark for gate in plan.gates))
    states = []
    for name in sorted(names & pins().keys()):
        pin = pins()[name]
        path = arguments.folder / name if arguments.folder else cached_path(pin)
        if not arguments.verify and not (arguments.folder and path.exists()):  # A user's edits are never overwritten.
            fetched = fetch(pin, arguments.mirror)
            if fetched != path:
                write_atomically(path, [fetched.read_bytes()])
        states.append(_state(path, pin))
        print(f"{states[-1]:8} {name} ({pin.licence})")
    if not states:
        print("This plan needs no file that is downloaded.")
    return 0 if set(states) <= {"ok"} else 1


def _state(path: Path, pin: Pin) -> str:
    if not path.is_file():
        return "missing"
    return "ok" if git_blob_sha1(path.read_bytes()) == pin.git_blob_sha1 else "edited"
