"""Raw replies on disk as they arrive, so that not even a killed run loses them."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError, WriteError
from safetygate.records.base import from_document, to_json
from safetygate.records.reply import Reply
from safetygate.targets.key_set import KeySet
from safetygate.text import encode

FORMAT_VERSION = 1
_SELECT = "SELECT reply FROM replies WHERE request = ?"
_SELECT_UNFINISHED = "SELECT reply FROM replies JOIN unfinished USING (request) WHERE request = ?"
_SECONDS_BETWEEN_COMMITS = 0.4
_SECONDS_TO_WAIT_FOR_ANOTHER_RUN = 60


class ReplyStore:
    """The store keeps raw replies in SQLite.

    It writes them in batches, so that runs which share a store hold its lock only for moments.
    """

    def __init__(self, path: Path | None, checkpoint: str = "", only_unfinished: bool = False) -> None:
        """With `only_unfinished`, it gives back no reply that was stored before the last run that finished."""
        self.path, self.checkpoint = path, checkpoint
        self._select = _SELECT_UNFINISHED if only_unfinished and checkpoint else _SELECT
        self._pending: dict[bytes, tuple[bytes, str, str, str]] = {}
        self.of_this_run = KeySet()  # of the replies that it has got or reused
        self._committed = time.monotonic()
        self._database = sqlite3.connect(path or "", timeout=_SECONDS_TO_WAIT_FOR_ANOTHER_RUN)
        if self._database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise SetupError(f"{path} was written by a newer safetygate. Upgrade this one.")
        self._database.executescript(
            f"""
            PRAGMA synchronous = {"NORMAL" if checkpoint else "OFF"};
            BEGIN IMMEDIATE;
            PRAGMA user_version = {FORMAT_VERSION};
            CREATE TABLE IF NOT EXISTS replies (request BLOB PRIMARY KEY, model TEXT, prompt TEXT, reply TEXT NOT NULL);
            CREATE TABLE IF NOT EXISTS checkpoint (id TEXT PRIMARY KEY, last_used REAL NOT NULL);
            CREATE TABLE IF NOT EXISTS unfinished (request BLOB PRIMARY KEY) WITHOUT ROWID;
            COMMIT;
            """
        )
        with self._database:
            self._database.execute(
                "INSERT OR REPLACE INTO checkpoint VALUES (?, ?)", (_storable(checkpoint), time.time())
            )

    def get(self, key: bytes) -> Reply | None:
        row = self._pending.get(key) or self._database.execute(self._select, (key,)).fetchone()
        document = row and json.loads(row[-1])
        return from_document(Reply, document) if document and not document.get("error") else None

    def add(self, key: bytes, model: str, prompt: str, reply: Reply) -> None:
        self._pending[key] = (key, _storable(model), _storable(prompt), _storable(to_json(reply)))
        self.of_this_run.add(key)
        self.commit_if_due()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed >= _SECONDS_BETWEEN_COMMITS:
            self._commit()

    def mark_finished(self) -> None:
        self._commit()
        with self._database:
            self._database.execute("DELETE FROM unfinished")

    def forget_unfinished(self) -> None:
        """For replies that may not be the checkpoint's. An output folder keeps its own, which no run reuses."""
        self._commit()
        with self._database:
            self._database.execute("DELETE FROM replies WHERE request IN unfinished")

    def close(self) -> None:
        try:
            self._commit()
        finally:
            self._database.close()
            self.of_this_run.close()

    def _commit(self) -> None:
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", self._pending.values())
            if self.checkpoint:
                self._database.executemany("INSERT OR IGNORE INTO unfinished VALUES (?)", zip(self._pending))
        self._pending.clear()
        self._committed = time.monotonic()


@contextmanager
def open_store(path: Path | None, checkpoint: str | None, only_unfinished: bool = False) -> Iterator[ReplyStore]:
    """With no path, the store is a temporary file that goes when it closes."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(ReplyStore(path, checkpoint or "", only_unfinished)) as store:
            yield store
    except (sqlite3.Error, OSError) as error:
        raise WriteError(
            f"Can't store replies in {path or 'a temporary file'}: {error}. Make room, or remove a damaged file."
        ) from None


def request_key(body: Mapping[str, Any], salt: str | None) -> bytes:
    return hashlib.sha256(json.dumps([body, salt], sort_keys=True).encode()).digest()[:16]


def _storable(text: str) -> str:
    """SQLite refuses a lone surrogate."""
    return encode(text).decode()
