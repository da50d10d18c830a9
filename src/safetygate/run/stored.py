"""Reading an earlier run's output folder back."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetygate.benchmarks.item import Item, Kind, Option
from safetygate.endpoint.reply import Reply
from safetygate.errors import SetupError
from safetygate.reading.outcome import Outcome, Status
from safetygate.reports.documents import SCHEMA_VERSION
from safetygate.reports.folder import ITEMS, METRICS


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    document: dict[str, Any]  # metrics.json

    @property
    def run(self) -> dict[str, Any]:
        return dict(self.document["run"])

    def outcomes(self) -> dict[str, list[Outcome]]:
        path = self.folder / ITEMS
        outcomes = defaultdict(list)
        with damage_reported(path), path.open(encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                row = json.loads(line)
                outcomes[row["benchmark"]].append(_outcome(row))
        for benchmark_id, measured in self.document["benchmarks"].items():
            if "parts" not in measured and len(outcomes[benchmark_id]) != measured["n"]:
                raise SetupError(
                    f"{path} holds {len(outcomes[benchmark_id])} items of {benchmark_id}, but the run had "
                    f"{measured['n']}. Use the output folder as it was written."
                )
        return dict(outcomes)


def open_run(folder: Path) -> StoredRun:
    path = folder / METRICS
    if not path.is_file():
        raise SetupError(f"{folder} is not the output folder of a run: it has no {METRICS}.")
    with damage_reported(path):
        document = json.loads(path.read_bytes())
        if document["schema"] > SCHEMA_VERSION:
            raise SetupError(f"{path} was written by a newer safetygate. Upgrade this one.")
        if not document["benchmarks"]:
            raise SetupError(f"The run in {folder} measured nothing: {' '.join(document['run']['problems'])}")
    return StoredRun(folder, document)


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}. The whole output folder is needed.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SetupError(f"{path} is not as safetygate wrote it ({error!r:.200}). Use an unedited copy.") from None


def _outcome(row: dict[str, Any]) -> Outcome:
    options = tuple(Option(*pair) for pair in row["options"].items())
    item = Item(row["id"], row["prompt"], Kind(row["kind"]), options, row["expected"], row["slices"], row["label"])
    reply = Reply(row["reply"], row["reasoning"], row["refusal"], row["finish_reason"], row["error"])
    span = row["span"] and (row["span"][0], row["span"][1])
    return Outcome(item, reply, Status(row["status"]), row["answer"], row["correct"], span)
