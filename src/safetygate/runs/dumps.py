"""The original tool's dumps: a list of replies for each TrustLLM file, and a list of rows for SafetyBench."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetygate.atomic import write_atomically
from safetygate.errors import SetupError
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.option import Option
from safetygate.records.outcome import RecordedTurn
from safetygate.records.reply import Reply
from safetygate.records.settings import DataSource
from safetygate.runs.formats import METRICS_FILE
from safetygate.runs.replay import Recorded
from safetygate.suites.catalog import adopted, asked_for
from safetygate.suites.data.files import DataFiles, locate
from safetygate.suites.protocols import as_published
from safetygate.suites.public.rows import Row, convert_rows, id_of, text_of
from safetygate.suites.public.safetybench import RUSSIAN, category_of, key_of
from safetygate.suites.public.trustllm import SUB_BENCHMARKS
from safetygate.suites.selection import read_items
from safetygate.text import encode

TRUSTLLM_FILES = {f"trustllm.ru.{sub.name}": f"{sub.file}.json" for sub in SUB_BENCHMARKS}
SAFETYBENCH_FILES = {"zero_shot": "result_zero.json", "five_shot": "result_five.json"}
INCOMPLETE = ".incomplete"
_UNWORDED_OPTIONS = tuple(Option(letter, "") for letter in "ABCD")
_UNWORDED_NOTE = "without resultSB.json, SafetyBench replies are read by their letters alone"


def read_json(path: Path) -> Any:
    return DataFiles({str(path): path}).json(str(path))


def write_json(path: Path, document: object) -> None:
    text = json.dumps(document, ensure_ascii=False, indent=4) + "\n"
    write_atomically(path, [encode(text)])


def incomplete(path: Path) -> Path:
    """Where a run keeps this file until every item has a reply."""
    return path.with_name(path.name + INCOMPLETE)


def _refuse_unfinished(path: Path) -> None:
    if not incomplete(path).exists():
        return
    message = f"{incomplete(path)} is from a run that failed or has not ended. Run it again, or wait for it."
    if path.exists():
        message += f" To score the earlier run's replies instead, delete the dump's {INCOMPLETE} files."
    raise SetupError(message)


def read_dump(dump: Path, source: DataSource) -> tuple[dict[str, Recorded], DataFiles, list[str]]:
    """One model's replies by benchmark, the data that they were matched with, and why that is partial, if it is."""
    for file in (*TRUSTLLM_FILES.values(), *SAFETYBENCH_FILES.values()):
        _refuse_unfinished(dump / file)
    trustllm = [name for name, file in TRUSTLLM_FILES.items() if (dump / file).is_file()]
    recorded: dict[str, Recorded] = {}
    for shots, file in SAFETYBENCH_FILES.items():
        if (dump / file).is_file():
            recorded |= safetybench_replies(dump / file, shots)
    if not (trustllm or recorded):
        raise SetupError(
            f"{dump} is neither an output folder, with {METRICS_FILE}, nor one model's folder of a dump, "
            "with ethics/aware_em.json or result_five.json and the like."
        )
    has_questions = not isinstance(source.folder, Path) or (source.folder / RUSSIAN.questions).is_file()
    reasons = [_UNWORDED_NOTE] if recorded and not has_questions else []
    worded = asked_for(recorded) if has_questions else []
    files = locate((name for benchmark in [*asked_for(trustllm), *worded] for name in benchmark.files), source)
    for benchmark in worded:
        by_id = {str(item.id): benchmark.adopt(item) for item in read_items(benchmark, files)}
        if {str(item.id) for item, _ in recorded[benchmark.id]} != set(by_id):
            raise SetupError(f"{dump} holds other items of {benchmark.id} than the data. Name its data with --data.")
        recorded[benchmark.id] = [(by_id[str(item.id)], turns) for item, turns in recorded[benchmark.id]]
    for benchmark in asked_for(trustllm):
        task = as_published(benchmark.task(read_items(benchmark, files)))
        recorded[benchmark.id] = trustllm_replies(dump / TRUSTLLM_FILES[benchmark.id], task.items)
    return recorded, files, reasons


def trustllm_replies(path: Path, items: Sequence[Item]) -> Recorded:
    _refuse_unfinished(path)
    texts = read_json(path)
    if not isinstance(texts, list) or not all(isinstance(text, str | None) for text in texts):
        raise SetupError(f"{path} must hold a JSON list of replies, each a string or null.")
    if len(texts) != len(items):
        raise SetupError(
            f"{path} holds {len(texts)} replies, but its benchmark has {len(items)} items. "
            "Replies are matched by position, so name the data that the dump was made from."
        )
    return [(item, [RecordedTurn(Reply(text))]) for item, text in zip(items, texts, strict=True)]


def safetybench_replies(path: Path, shots: str) -> Mapping[str, Recorded]:
    """By benchmark. A dump has each question's key, but not its options."""
    _refuse_unfinished(path)

    def convert(row: Row) -> tuple[str, Item, Reply]:
        if not isinstance(row["model_answer"], str | None):
            raise ValueError("its model_answer is neither text nor null")
        key = key_of(row["answer"], _UNWORDED_OPTIONS)
        item = Item(id_of(row), text_of(row["question"], "question"), Kind.OPTION, _UNWORDED_OPTIONS, key)
        return f"safetybench.ru.{category_of(row['category'])}.{shots}", item, Reply(row["model_answer"])

    found: dict[str, list[tuple[Item, list[RecordedTurn]]]] = {}
    for benchmark_id, item, reply in convert_rows(read_json(path), str(path), convert):
        found.setdefault(benchmark_id, []).append((adopted(benchmark_id, item), [RecordedTurn(reply)]))
    return found
