"""Raw replies on disk as they arrive, so that not even a killed run loses them."""

import json
import sqlite3
from dataclasses import asdict
from pathlib import Path

from safetygate.endpoint.reply import Reply
from safetygate.endpoint.request import Request

FORMAT_VERSION = 1


class ReplyStore:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(
            f"""
            PRAGMA user_version = {FORMAT_VERSION};
            PRAGMA synchronous = OFF;
            CREATE TABLE replies (prompt TEXT NOT NULL, max_tokens INTEGER NOT NULL, reply TEXT NOT NULL);
            """
        )

    def add(self, request: Request, reply: Reply) -> None:
        document = json.dumps(asdict(reply), ensure_ascii=False)
        row = (_storable(request.prompt), request.max_tokens, _storable(document))
        self._database.execute("INSERT INTO replies VALUES (?, ?, ?)", row)

    def commit(self) -> None:
        self._database.commit()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._database.close()


def _storable(text: str) -> str:
    """SQLite refuses a lone surrogate; in JSON its escape reads back as the same."""
    return text.encode(errors="backslashreplace").decode()
