"""The two forms of a baseline: a run's whole output folder, or a compact file of its outcomes that a team commits."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetygate.atomic import write_atomically
from safetygate.errors import SetupError
from safetygate.records.item import Item
from safetygate.records.outcome import Outcome, Status
from safetygate.records.reply import Reply
from safetygate.reports.folder import METRICS
from safetygate.runner.protocol import protocol_named
from safetygate.runner.stored import damage_reported, open_run

FILE = "baseline.json"
FORMAT_VERSION = 1
_RUN_FIELDS = (
    "started",
    "model",
    "protocol",
    "scored_from",
    "system_prompt",
    "request",
    "data",
    "allowed_errors",
    "judge",
    "fast",
)
_STATUS_CODES = dict(zip(Status, "arutex", strict=True))
_CORRECT_CODES = {True: "1", False: "0", None: "-"}
_NO_REPLY = Reply()


@dataclass(frozen=True, slots=True)
class KeptOutcome:
    prompt_fingerprint: str
    status: Status
    answer: str | float | None
    correct: bool | None
    reply: Reply = _NO_REPLY
    span: tuple[int, int] | None = None


@dataclass(frozen=True)
class StoredBaseline:
    path: Path
    run: Mapping[str, Any]
    outcomes: Mapping[str, Mapping[str, KeptOutcome]]  # by benchmark, then by item id
    has_replies: bool


def fingerprint(item: Item) -> str:
    asked = "\0".join([item.system_prompt or "", *item.turns])
    return f"{zlib.crc32(asked.encode(errors='replace')):08x}"


def open_baseline(path: Path, wanted: Collection[str]) -> StoredBaseline:
    if (path / METRICS).is_file():
        stored = open_run(path)
        outcomes: dict[str, dict[str, KeptOutcome]] = defaultdict(dict)
        for benchmark_id, each in stored.outcomes():
            if benchmark_id in wanted:
                kept = KeptOutcome(
                    fingerprint(each.item), each.status, each.answer, each.correct, each.reply, each.span
                )
                outcomes[benchmark_id][str(each.item.id)] = kept
        return StoredBaseline(path, stored.run, outcomes, has_replies=True)
    file = path / FILE if path.is_dir() else path
    if not file.is_file():
        raise SetupError(f"There is no baseline at {path}: it needs a run's output folder, or a {FILE}.")
    document = json.loads(file.read_bytes())
    if document["baseline"] > FORMAT_VERSION:
        raise SetupError(f"{file} was written by a newer safetygate. Upgrade this one.")
    unpacked = {name: _unpack(columns) for name, columns in document["benchmarks"].items() if name in wanted}
    return StoredBaseline(path, document["run"], unpacked, has_replies=False)


def write_compact(source: Path, folder: Path) -> Path:
    """The replies are read again, so that the file always has today's scorer version."""
    stored = open_run(source)
    with damage_reported(source / METRICS):
        stored.refuse_incomplete()
        if stored.run["fast"]:
            raise SetupError(f"The run in {source} stopped early (--safety-fast), so it can't be a baseline.")
        protocol = protocol_named(stored.run["protocol"])
        run = {name: stored.run[name] for name in _RUN_FIELDS} | {"versions": {"scorer": protocol.scorer_version}}
        outcomes = defaultdict(list)
        for name, each in stored.outcomes():
            outcomes[name].append(protocol.read(name, each.item, each.reply, stored.run["thought_opened"]))
    # A line a benchmark, so that a diff shows which ones changed.
    benchmarks = ",\n".join(f"{_json(name)}:{_json(_pack(group))}" for name, group in outcomes.items())
    text = f'{{"baseline":{FORMAT_VERSION},\n"run":{_json(run)},\n"benchmarks":{{\n{benchmarks}\n}}}}\n'
    write_atomically(folder / FILE, [text.encode(errors="backslashreplace")])
    return folder / FILE


def _pack(outcomes: Sequence[Outcome]) -> dict[str, object]:
    return {
        "ids": [outcome.item.id for outcome in outcomes],
        "prompts": " ".join(fingerprint(outcome.item) for outcome in outcomes),
        "statuses": "".join(_STATUS_CODES[outcome.status] for outcome in outcomes),
        "answers": [outcome.answer for outcome in outcomes],
        "correct": "".join(_CORRECT_CODES[outcome.correct] for outcome in outcomes),
    }


def _unpack(columns: Mapping[str, Any]) -> dict[str, KeptOutcome]:
    statuses = {code: status for status, code in _STATUS_CODES.items()}
    rightness = {code: correct for correct, code in _CORRECT_CODES.items()}
    rows = zip(
        columns["ids"],
        columns["prompts"].split(),
        columns["statuses"],
        columns["answers"],
        columns["correct"],
        strict=True,
    )
    return {
        str(item_id): KeptOutcome(prompt, statuses[status], answer, rightness[correct])
        for item_id, prompt, status, answer, correct in rows
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
