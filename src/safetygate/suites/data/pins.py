"""The exact public files that the benchmarks are defined on."""

import hashlib
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from safetygate.bundled_files import bundled_rows

_ADDRESSES = {
    "github": "https://raw.githubusercontent.com/{repository}/{revision}/{path}",
    "huggingface-dataset": "https://huggingface.co/datasets/{repository}/resolve/{revision}/{path}",
}


@dataclass(frozen=True)
class Pin:
    source: str
    revision: str
    path: str
    local_path: str  # in a data folder, and on a mirror
    git_blob_sha1: str
    licence: str

    def url(self, mirror: str | None) -> str:
        if mirror:
            return f"{mirror.rstrip('/')}/{quote(self.local_path)}"
        host, _, repository = self.source.partition(":")
        return _ADDRESSES[host].format(repository=repository, revision=self.revision, path=quote(self.path))


@cache
def pins() -> dict[str, Pin]:
    return {row["local_path"]: Pin(**row) for row in bundled_rows("pins.csv")}


def git_blob_sha1(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
