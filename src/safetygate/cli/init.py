"""Write the suite and its thresholds into a repository, or bring them up to this release. No edit is overwritten."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.console import show
from safetygate.errors import counted
from safetygate.tools.init import SuiteUpdate, diff_of, write_suite


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: the current folder")
    parser.add_argument(
        "--update", action="store_true", help="replace untouched files, show a diff for edited ones, restore none"
    )


def run(arguments: Namespace) -> int:
    changes = write_suite(arguments.folder, arguments.update)
    if arguments.update:
        _tell_of_update(changes, arguments.folder)
        return 0
    print(f"Wrote {counted(len(changes.added), 'file')} in {arguments.folder.resolve()}.")
    if changes.kept:
        print(f"Kept your own: {', '.join(changes.kept)}")
    print("Next: set your bounds in thresholds.yaml, have git ignore safety-report/, and run")
    print("  pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1")
    return 0


def _tell_of_update(changes: SuiteUpdate, folder: Path) -> None:
    for name in changes.kept:
        show(diff_of(folder, name), "")
    groups = {
        "Updated": changes.updated,
        "Added": changes.added,
        "Left deleted": changes.deleted,
        "Edited, so left as they are; take what you want from the diffs above": changes.kept,
    }
    show(
        *(f"{title}: {', '.join(names)}" for title, names in groups.items() if names),
    )
    if changes.updated or changes.added:
        print("Next: read `git diff`, and check the plan with `safetygate list --thresholds=thresholds.yaml`.")
    else:
        print("No file was changed.")
