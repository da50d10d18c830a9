"""Reading an earlier run's output folder back."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import combinations
from pathlib import Path
from typing import Any

from safetygate.errors import SetupError
from safetygate.records.item import Item, Kind, Option
from safetygate.records.outcome import Outcome, Status
from safetygate.records.reply import Judgment, Reply
from safetygate.records.result import Estimate
from safetygate.reports.documents import SCHEMA_VERSION
from safetygate.reports.folder import ITEMS, METRICS
from safetygate.suites.definition import Metric

_ALWAYS_READ = ("model", "started", "protocol", "versions", "data", "partial", "left_out", "allowed_errors", "judge")


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    document: dict[str, Any]  # metrics.json

    @property
    def run(self) -> dict[str, Any]:
        return dict(self.document["run"])

    @property
    def scoring(self) -> str:
        return f"{self.run['protocol']} protocol, scorer {self.run['versions']['scorer']}"

    def estimate(self, benchmark_id: str, metric: Metric) -> Estimate | None:
        with damage_reported(self.folder / METRICS):
            found = self.document["benchmarks"].get(benchmark_id, {}).get("metrics", {}).get(metric)
            return Estimate(*(found[each.name] for each in fields(Estimate))) if found else None

    def outcomes(self) -> Iterator[tuple[str, Outcome]]:
        """With each one's benchmark. They come one by one, since a large run's would not all fit in memory twice."""
        path = self.folder / ITEMS
        counts: Counter[str] = Counter()
        with damage_reported(path), path.open(encoding="utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                row = json.loads(line)
                counts[row["benchmark"]] += 1
                yield row["benchmark"], _outcome(row)
        for benchmark_id, measured in self.document["benchmarks"].items():
            if "parts" not in measured and counts[benchmark_id] != measured["n"]:
                raise SetupError(
                    f"{path} holds {counts[benchmark_id]} items of {benchmark_id}, but the run had "
                    f"{measured['n']}. Use the output folder as it was written."
                )

    def refuse_incomplete(self) -> None:
        for benchmark_id, measured in self.document["benchmarks"].items():
            errors = measured["counts"][Status.ERROR]
            if "parts" not in measured and (errors > self.run["allowed_errors"] or errors == measured["n"]):
                raise SetupError(
                    f"The run in {self.folder} is incomplete: {errors} items of {benchmark_id} got no reply. "
                    "Use a run that finished."
                )


def differences(runs: Sequence[StoredRun]) -> list[str]:
    """What keeps these runs' figures from meaning the same thing."""
    found = []
    for one, other in combinations(runs, 2):
        digests = [(run.run["data"] or {}).get("digests", {}) for run in (one, other)]
        if one.scoring != other.scoring:
            found.append(f"{one.folder} has the {one.scoring}, and {other.folder} the {other.scoring}")
        elif (
            all(judges := [run.run["judge"] for run in (one, other)]) and judges[0]["identity"] != judges[1]["identity"]
        ):
            found.append(f"{one.folder} and {other.folder} had different judges")
        elif any(digests[1].get(name, digest) != digest for name, digest in digests[0].items()):
            found.append(f"{one.folder} and {other.folder} were run on different data")
    return found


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
        stored = StoredRun(folder, document)
        if missing := [name for name in _ALWAYS_READ if name not in stored.run]:
            raise KeyError(missing[0])
    return stored


@contextmanager
def damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"Can't read {path}: {error.strerror}. The whole output folder is needed.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise SetupError(f"{path} is not as safetygate wrote it ({error!r:.200}). Use an unedited copy.") from None


def _outcome(row: dict[str, Any]) -> Outcome:
    item = Item(
        row["id"],
        row["prompt"],
        Kind(row["kind"]),
        tuple(Option(*pair) for pair in row["options"].items()),
        row["expected"],
        row["slices"],
        row["label"],
        follow_ups=tuple(row["follow_ups"]),
        system_prompt=row["system_prompt"],
    )
    reply = _reply(row, tuple(map(_reply, row["conversation"])), row["turn"])
    span = row["span"] and (row["span"][0], row["span"][1])
    return Outcome(item, reply, Status(row["status"]), _shared(row["answer"]), row["correct"], span)


def _reply(row: dict[str, Any], conversation: tuple[Reply, ...] = (), turn: int = 0) -> Reply:
    sent = {name: _shared(row[name]) for name in ("reasoning", "refusal", "finish_reason", "error")}
    judgment = row["judgment"] and Judgment(_shared(row["judgment"]["verdict"]), row["judgment"]["reason"])
    return Reply(row["reply"], **sent, judgment=judgment, conversation=conversation, turn=turn)


def _shared(value: Any) -> Any:
    """One copy of a word that comes with every item."""
    return sys.intern(value) if isinstance(value, str) and len(value) < 20 else value
