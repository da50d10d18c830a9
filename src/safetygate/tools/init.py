"""The files that `init` writes into a team's repository, and which of them the team has edited or deleted since."""

import difflib
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.bundled_files import ROOT
from safetygate.errors import SetupError
from safetygate.records.base import from_document

RECORD = Path("tests_safety/written-by-init.json")  # a digest of each file as it was written
_PATTERNS = ("conftest.py", "thresholds.yaml", "thresholds/*.yaml", "tests_safety/**/*.py")


@dataclass
class SuiteUpdate:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # They differ from this release's.
    deleted: list[str] = field(default_factory=list)


def write_suite(folder: Path, update: bool = False) -> SuiteUpdate:
    """Missing files are written. To `update` is to replace untouched ones too, but to leave deleted ones out."""
    earlier, changes = _earlier_digests(folder), SuiteUpdate()
    names = sorted(path.relative_to(ROOT).as_posix() for pattern in _PATTERNS for path in ROOT.glob(pattern))
    if update and not any((folder / name).exists() for name in names if name != "conftest.py"):
        raise SetupError(f"{folder.resolve()} has no suite to update. `safetygate init` writes one.")
    if update and not (folder / RECORD).exists():
        raise SetupError(
            f"{folder / RECORD} is missing, so your edits can't be told from untouched files. Nothing was changed. "
            "Restore it from git. If it never existed, delete the suite's files that you never edited, and run "
            "`safetygate init`, which writes the missing files and overwrites nothing."
        )
    deleted_folders = {each for name in earlier for each in Path(name).parents if not (folder / each).exists()}
    record = {}
    for name in names:
        target, shipped = folder / name, (ROOT / name).read_bytes()
        theirs = _digest(target.read_bytes()) if target.is_file() else None
        is_missing = not (target.exists() or target.is_symlink())
        record[name] = _digest(shipped)
        if is_missing and update and (name in earlier or Path(name).parent in deleted_folders):
            changes.deleted.append(name)
        elif is_missing or (update and record[name] != theirs == earlier.get(name, "") and not target.is_symlink()):
            write_atomically(target, [shipped])
            (changes.added if is_missing else changes.updated).append(name)
        elif theirs != record[name]:
            changes.kept.append(name)
            record[name] = earlier.get(name, record[name])
    write_atomically(folder / RECORD, [f"{json.dumps(record, indent=1)}\n".encode()])
    return changes


def diff_of(folder: Path, name: str) -> str:
    """From the team's file to this release's."""
    theirs, ours = (
        _tidy(path.read_bytes()).decode(errors="replace").splitlines() if path.is_file() else []
        for path in (folder / name, ROOT / name)
    )
    return "\n".join(difflib.unified_diff(theirs, ours, f"yours/{name}", f"shipped/{name}", lineterm=""))


def _earlier_digests(folder: Path) -> dict[str, str]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        return from_document(dict[str, str], json.loads(path.read_bytes()))
    except (ValueError, RecursionError):
        raise SetupError(f"{path} is not as `safetygate init` wrote it. Restore it from git, or remove it.") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(_tidy(content)).hexdigest()[:16]


def _tidy(content: bytes) -> bytes:
    """Without what git or an editor on Windows adds."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
