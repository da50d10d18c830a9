"""The user's cache: benchmark files, and the replies of named checkpoints."""

import hashlib
import os
from pathlib import Path

import platformdirs


def cache_folder(kind: str) -> Path:
    return Path(os.environ.get("SAFETYGATE_CACHE") or platformdirs.user_cache_dir("safetygate"), kind)


def store_path(checkpoint: str) -> Path:
    name = hashlib.sha256(checkpoint.encode(errors="backslashreplace")).hexdigest()[:16]
    return cache_folder("replies") / f"{name}.sqlite"
