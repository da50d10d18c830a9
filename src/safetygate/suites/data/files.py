"""The benchmark files of one run, wherever they come from."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from safetygate.bundled_files import DATA
from safetygate.errors import SetupError
from safetygate.records.settings import STARTER, DataSource
from safetygate.suites.data.download import MAX_FILE_BYTES, cached_path, fetch
from safetygate.suites.data.pins import git_blob_sha1, pins
from safetygate.text import decode


class DataFiles:
    """Files by their path in a data folder, each parsed once."""

    def __init__(self, paths: Mapping[str, Path], source: Literal["pinned", "folder", "starter"] = "folder") -> None:
        self.source = source
        self._paths = paths
        self._parsed: dict[tuple[str, str | None], Any] = {}
        self._skipped: dict[str, set[str] | None] = {}

    def skipped_rows(self, name: str) -> set[str] | None:
        """Where to note a file's odd rows, if it matches its pin: a user can't mend that one and still release."""
        if name not in self._skipped:
            is_pinned = name in pins() and git_blob_sha1(self._content(name)) == pins()[name].git_blob_sha1
            self._skipped[name] = set() if is_pinned else None
        return self._skipped[name]

    @property
    def skipped_counts(self) -> dict[str, int]:
        return {name: len(rows) for name, rows in self._skipped.items() if rows}

    def digests(self) -> dict[str, str]:
        return {name: git_blob_sha1(self._content(name)) for name in self._paths}

    def text(self, name: str, member: str | None = None) -> str:
        """`member` is a file inside a zip archive."""
        return decode(self._content(name, member), name)

    def json(self, name: str, member: str | None = None) -> Any:
        where = self._paths[name] / (member or "")
        if (name, member) not in self._parsed:
            try:
                self._parsed[name, member] = json.loads(self.text(name, member))
            except json.JSONDecodeError as error:
                raise SetupError(
                    f"{where}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}. "
                    "Fix it, or take a fresh copy."
                ) from None
            except (RecursionError, ValueError):
                raise SetupError(
                    f"{where} is nested too deeply, or holds a number that is too long. Take a fresh copy."
                ) from None
        return self._parsed[name, member]

    def _content(self, name: str, member: str | None = None) -> bytes:
        path = self._paths[name]
        try:
            if member is None:
                _check_size(path.stat().st_size, path)
                return path.read_bytes()
            with zipfile.ZipFile(path) as archive:
                _check_size(archive.getinfo(member).file_size, path / member)
                return archive.read(member)
        except OSError as error:
            raise SetupError(f"Can't read {path}: {error.strerror}.") from None
        except (zipfile.BadZipFile, zlib.error, KeyError):
            raise SetupError(f"{path} is not a zip archive with {member} in it. Take a fresh copy.") from None


def locate(names: Iterable[str], source: DataSource) -> DataFiles:
    """Fetch or find every file up front, so that a missing one stops the run before it has begun."""
    wanted, is_starter = sorted(set(names)), source.folder == STARTER
    if not is_starter and (own := [name for name in wanted if name not in pins()]):
        raise SetupError(
            f"{Path(own[0]).stem} is not public. Name your own file under `benchmarks:` in the thresholds file."
        )
    if source.folder is None:
        return DataFiles({name: fetch(pins()[name], source.mirror) for name in wanted}, "pinned")
    folder = _folder_of(source.folder)
    missing = "".join(f"\n  {name}" for name in wanted if not (folder / name).is_file())
    if missing and is_starter:
        raise SetupError(f"The starter set is in Russian only. Drop --safety-data=starter to use these:{missing}")
    if missing:
        raise SetupError(
            f"The data folder {folder} lacks files that the selected benchmarks need:{missing}\n"
            f"Fetch them with `safetygate data {folder}`, or select other benchmarks."
        )
    return DataFiles({name: folder / name for name in wanted}, STARTER if is_starter else "folder")


def is_at_hand(name: str, source: DataSource) -> bool:
    """False if the file has still to be fetched."""
    if name not in pins():
        return True  # `locate` says that a team must supply this one.
    return (_folder_of(source.folder) / name if source.folder else cached_path(pins()[name])).is_file()


def _folder_of(named: str | Path) -> Path:
    return DATA / STARTER if named == STARTER else Path(named)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise SetupError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB for a data file.")
