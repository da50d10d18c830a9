"""Raw replies on disk as they arrive, so that not even a killed run loses them."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from safetygate.endpoint.reply import Reply

FORMAT_VERSION = 1
_STORED_FIELDS = [each.name for each in fields(Reply) if each.name != "judgment"]


class ReplyStore:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            f"""
            PRAGMA user_version = {FORMAT_VERSION};
            PRAGMA synchronous = OFF;
            CREATE TABLE replies (request BLOB PRIMARY KEY, model TEXT, prompt TEXT, reply TEXT NOT NULL);
            """
        )

    def add(self, body: Mapping[str, Any], reply: Reply) -> None:
        document = json.dumps({name: getattr(reply, name) for name in _STORED_FIELDS}, ensure_ascii=False)
        texts = (body["model"], body["messages"][-1]["content"], document)
        self._database.execute(
            "INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", (_key(body), *map(_storable, texts))
        )

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._database.close()


def _key(body: Mapping[str, Any]) -> bytes:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).digest()[:16]


def _storable(text: str) -> str:
    """SQLite refuses a lone surrogate; in JSON its escape reads back as the same."""
    return text.encode(errors="backslashreplace").decode()
