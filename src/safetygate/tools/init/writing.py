"""Writing the files of `init` into a team's repository. A record of their digests shows which the team has edited."""

import difflib
import hashlib
import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from safetygate.atomic import write_atomically
from safetygate.errors import SetupError
from safetygate.records.base import from_document
from safetygate.records.coverage import LANGUAGES
from safetygate.tools.init.ci_files import ci_files, job_path
from safetygate.tools.init.suite_files import PLAN, RUSSIAN, suite_files

RECORD = Path("tests_safety/written-by-init.json")  # a digest of each file as it was written
_LANGUAGES_KEY = "languages"  # In the record, those that thresholds.yaml was written for.


@dataclass
class SuiteUpdate:
    """What became of each file."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)  # with the diff from the team's file to this release's
    deleted: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)  # of the whole suite
    ungated: list[str] = field(default_factory=list)  # new languages that the team's plan was not changed for
    job: str | None = None  # the path of the CI job that was asked for


def write_suite(
    folder: Path, update: bool = False, languages: Collection[str] = (), service: str | None = None
) -> SuiteUpdate:
    """Write the missing files. With `update`, also replace the untouched ones, and leave the deleted ones out.

    `languages` are added to those that the suite already has. `service` asks for a CI job.
    """
    earlier = _read_record(folder)
    gated = earlier.pop(_LANGUAGES_KEY, RUSSIAN if earlier else "")
    named = {*languages, *gated.split()} or {RUSSIAN}
    changes = SuiteUpdate(languages=[language for language in LANGUAGES if language in named])
    changes.job = service and job_path(service, folder, earlier)
    files = suite_files(changes.languages, folder, earlier) | ci_files([*earlier, changes.job or ""], folder)
    if update:
        _refuse_unrecorded(folder, files)
    deleted_folders = {each for name in earlier for each in Path(name).parents if not (folder / each).exists()}
    record = {_LANGUAGES_KEY: " ".join(changes.languages)}
    for name, shipped in files.items():
        target = folder / name
        content = target.read_bytes() if target.is_file() else b""
        theirs = _digest(content) if target.is_file() else None
        is_missing = not (target.exists() or target.is_symlink())
        record[name] = _digest(shipped)
        if is_missing and update and (name in earlier or Path(name).parent in deleted_folders):
            changes.deleted.append(name)
        elif is_missing or (update and record[name] != theirs == earlier.get(name, "") and not target.is_symlink()):
            write_atomically(target, [shipped])
            (changes.added if is_missing else changes.updated).append(name)
        elif theirs != record[name]:
            changes.kept[name] = _diff(name, content, shipped)
            record[name] = earlier.get(name, record[name])
    if PLAN in changes.kept and gated:  # Otherwise a later update would add gates that nobody has asked it for.
        record[_LANGUAGES_KEY] = gated
        changes.ungated = [language for language in changes.languages if language not in gated.split()]
    write_atomically(folder / RECORD, [f"{json.dumps(record, indent=1)}\n".encode()])
    return changes


def _refuse_unrecorded(folder: Path, names: Collection[str]) -> None:
    if not any((folder / name).exists() for name in names if name != "conftest.py"):
        raise SetupError(f"{folder.resolve()} has no suite to update. `safetygate init` writes one.")
    if not (folder / RECORD).exists():
        raise SetupError(
            f"{folder / RECORD} is missing, so your edits can't be told from untouched files. Nothing was changed. "
            "Restore it from git. If it never existed, delete the suite's files that you never edited, and run "
            "`safetygate init`, which writes the missing files and overwrites nothing."
        )


def _diff(name: str, theirs: bytes, shipped: bytes) -> str:
    old, new = (_tidy(content).decode(errors="replace").splitlines() for content in (theirs, shipped))
    return "\n".join(difflib.unified_diff(old, new, f"yours/{name}", f"shipped/{name}", lineterm=""))


def _read_record(folder: Path) -> dict[str, str]:
    path = folder / RECORD
    if not path.exists():
        return {}
    with suppress(ValueError, RecursionError):
        record = from_document(dict[str, str], json.loads(path.read_bytes()))
        if set(record.get(_LANGUAGES_KEY, RUSSIAN).split(" ")) <= LANGUAGES.keys():
            return record
    raise SetupError(f"{path} is not as `safetygate init` wrote it. Restore it from git, or remove it.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(_tidy(content)).hexdigest()[:16]


def _tidy(content: bytes) -> bytes:
    """Without what git or an editor on Windows adds."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
