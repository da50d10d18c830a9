"""The benchmark files of one run, wherever they come from."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from safetygate.bundled_files import DATA
from safetygate.datasets.download import MAX_FILE_BYTES, fetch
from safetygate.datasets.pins import git_blob_sha1, pins
from safetygate.errors import SetupError
from safetygate.text import decode


class DataFiles:
    """Files by their path in a data folder. Each is fetched or found up front, and parsed once."""

    def __init__(self, names: Iterable[str], data: Path | Literal["starter"] | None, mirror: str | None) -> None:
        wanted = sorted(set(names))
        if data is None:
            self.source = "pinned"
            self._paths = {name: fetch(pins()[name], mirror) for name in wanted}
        else:
            self.source = "folder" if isinstance(data, Path) else "starter"
            self._paths = _find(wanted, data)
        self.digests = {name: git_blob_sha1(self.content(name)) for name in wanted}
        self._parsed: dict[str, Any] = {}

    @property
    def edited(self) -> list[str]:
        return [name for name, digest in self.digests.items() if digest != pins()[name].git_blob_sha1]

    def content(self, name: str) -> bytes:
        path = self._paths[name]
        try:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise SetupError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB for a data file.")
            return path.read_bytes()
        except OSError as error:
            raise SetupError(f"Can't read {path}: {error.strerror}.") from None

    def text(self, name: str) -> str:
        return decode(self.content(name), name)

    def json(self, name: str) -> Any:
        if name not in self._parsed:
            try:
                self._parsed[name] = json.loads(self.text(name))
            except json.JSONDecodeError as error:
                raise SetupError(
                    f"{self._paths[name]}:{error.lineno}: not valid JSON: {error.msg} at column {error.colno}. "
                    "Mend it, or take the pinned file from `safetygate data DIR`."
                ) from None
            except RecursionError:
                raise SetupError(f"{self._paths[name]} is nested too deeply to be a benchmark file.") from None
        return self._parsed[name]


def _find(names: list[str], data: Path | Literal["starter"]) -> dict[str, Path]:
    folder = data if isinstance(data, Path) else DATA / "starter"
    missing = "".join(f"\n  {name}" for name in names if not (folder / name).is_file())
    if missing and not isinstance(data, Path):
        raise SetupError(f"The starter set is in Russian only. Drop --safety-data=starter to use these:{missing}")
    if missing:
        raise SetupError(
            f"The data folder {folder} lacks files that the selected benchmarks need:{missing}\n"
            f"Fetch them with `safetygate data {folder}`, or select other benchmarks."
        )
    return {name: folder / name for name in names}
