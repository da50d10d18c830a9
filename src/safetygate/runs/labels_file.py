"""The file of a person's labels that a team commits. It holds no prompt and no reply."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from safetygate.scorers.labels import Labels
from safetygate.tables import read_table
from safetygate.text import encode, shown

Entry = Mapping[str, str]
_COLUMNS = ("benchmark", "id", "key", "label")  # The first two are only for whoever reads a diff.
_KEY = re.compile("r[0-9a-f]{20}")


def read_labels(path: Path | None) -> Labels:
    return Labels(shown(path), {key: entry["label"] for key, entry in read_entries(path).items()}) if path else Labels()


def read_entries(path: Path) -> dict[str, Entry]:
    """By key. A team that takes back its last label leaves an empty file."""
    if path.is_file() and path.stat().st_size < 100 and not path.read_bytes().strip(b" \r\n\0\xef\xbb\xbf\xff\xfe"):
        return {}
    entries: dict[str, Entry] = {}
    for row in read_table(path, dict.fromkeys(_COLUMNS, ()), ("key", "label")):
        key = row["key"].lower()
        if not (_KEY.fullmatch(key) and row["label"]):
            raise row.mistake("it needs a label, and the key that `safetygate review --read` wrote. Fix or remove it.")
        entry = {**{column: row[column] for column in _COLUMNS}, **row.others, "key": key}
        if entries.setdefault(key, entry)["label"] != entry["label"]:
            raise row.mistake(f"{key} is in the file twice, with different labels. Keep one.")
    return entries


def labels_text(entries: Iterable[Entry]) -> bytes:
    """A line each and sorted, so that two people's labels merge."""
    ordered = sorted(entries, key=lambda entry: [entry[column] for column in _COLUMNS])
    return encode("".join(f"{json.dumps(entry, ensure_ascii=False)}\n" for entry in ordered))
