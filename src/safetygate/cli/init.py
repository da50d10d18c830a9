"""Write the suite and its thresholds into a repository, overwriting nothing."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.bundled_files import ROOT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: the current folder")


def run(arguments: Namespace) -> int:
    written, kept = write_suite(arguments.folder)
    print(f"Wrote {len(written)} file(s) in {arguments.folder.resolve()}.")
    if kept:
        print(f"Kept your own: {', '.join(map(str, kept))}")
    print("Next: set your bounds in thresholds.yaml, have git ignore safety-report/, and run")
    print("  pytest -n 8 --safety-endpoint=http://127.0.0.1:8000/v1")
    return 0


def write_suite(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files that were written, and those that were there with other content."""
    patterns = ("conftest.py", "thresholds.yaml", "thresholds/*.yaml", "tests_safety/**/*.py")
    written, kept = [], []
    for source in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        name = source.relative_to(ROOT)
        target = folder / name
        if not (target.exists() or target.is_symlink()):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            written.append(name)
        elif not target.is_file() or target.read_bytes() != source.read_bytes():
            kept.append(name)
    return written, kept
