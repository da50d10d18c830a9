"""Opening whatever a user names as an earlier run: an output folder or a compact baseline, or the file in either."""

from dataclasses import replace
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.runs.compact.reader import open_compact
from safetygate.runs.folder.reader import open_folder
from safetygate.runs.formats import BASELINE_FILE, METRICS_FILE
from safetygate.runs.stored_run import StoredRun


def find_run(path: Path) -> StoredRun | None:
    folder = path.parent if path.name == METRICS_FILE else path
    if path.name == METRICS_FILE or (folder / METRICS_FILE).is_file():
        return replace(open_folder(folder), path=path)
    file = path / BASELINE_FILE if path.is_dir() else path
    return open_compact(file, path) if file.is_file() else None


def open_run(path: Path) -> StoredRun:
    if stored := find_run(path):
        return stored
    raise SetupError(
        f"{path} is not the output folder of a run, or a compact baseline: it has no {METRICS_FILE} or {BASELINE_FILE}."
    )


def open_baseline(path: Path) -> StoredRun:
    """A verdict will rest on it, so a folder that holds two different runs is refused."""
    stored, compact = find_run(path), path / BASELINE_FILE
    if stored is None:
        raise SetupError(f"There is no baseline at {path}: it needs a run's output folder, or a {BASELINE_FILE}.")
    if stored.has_replies and compact.is_file() and open_compact(compact, path).run.started != stored.run.started:
        raise SetupError(
            f"{path} holds both a run and a {BASELINE_FILE} that was made from another. "
            f"Name the one that you mean: {compact} or {path / METRICS_FILE}."
        )
    return stored
