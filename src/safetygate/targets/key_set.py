"""A set of request keys on disk. In memory, a large judged run's would take 25 MB."""

import sqlite3


class KeySet:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # a private temporary file, once it outgrows SQLite's cache
        self._database.execute("CREATE TABLE keys (key BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, key: bytes) -> None:
        self._database.execute("INSERT OR IGNORE INTO keys VALUES (?)", (key,))

    def __contains__(self, key: bytes) -> bool:
        return self._database.execute("SELECT 1 FROM keys WHERE key = ?", (key,)).fetchone() is not None

    def close(self) -> None:
        self._database.close()
