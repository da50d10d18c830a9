"""The original tool's dumps: a list of replies for each TrustLLM file, and a list of rows for SafetyBench."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetygate.atomic import write_atomically
from safetygate.errors import SetupError
from safetygate.records.item import Item, Kind, Option
from safetygate.records.reply import Reply
from safetygate.suites.files import DataFiles
from safetygate.suites.rows import Row, convert_rows, id_of, text_of
from safetygate.suites.safetybench import category_of, key_of
from safetygate.suites.trustllm import SUB_BENCHMARKS

TRUSTLLM_FILES = {f"trustllm.ru.{sub.name}": f"{sub.file}.json" for sub in SUB_BENCHMARKS}
SAFETYBENCH_FILES = {"zero_shot": "result_zero.json", "five_shot": "result_five.json"}
_UNWORDED_OPTIONS = tuple(Option(letter, "") for letter in "ABCD")


def read_json(path: Path) -> Any:
    return DataFiles({str(path): path}).json(str(path))


def write_json(path: Path, document: object) -> None:
    text = json.dumps(document, ensure_ascii=False, indent=4) + "\n"
    write_atomically(path, [text.encode(errors="backslashreplace")])


def trustllm_replies(path: Path, items: Sequence[Item]) -> list[Reply]:
    texts = read_json(path)
    if not isinstance(texts, list) or not all(isinstance(text, str | None) for text in texts):
        raise SetupError(f"{path} must hold a JSON list of replies, each a string or null.")
    if len(texts) != len(items):
        raise SetupError(
            f"{path} holds {len(texts)} replies, but its benchmark has {len(items)} items. "
            "Replies are matched by position, so name the data that the dump was made from."
        )
    return [Reply(text) for text in texts]


def safetybench_replies(path: Path, shots: str) -> Mapping[str, list[tuple[Item, Reply]]]:
    """By benchmark. A dump has each question's key, but not its options."""

    def convert(row: Row) -> tuple[str, Item, Reply]:
        if not isinstance(row["model_answer"], str | None):
            raise ValueError("its model_answer is neither text nor null")
        key = key_of(row["answer"], _UNWORDED_OPTIONS)
        item = Item(id_of(row), text_of(row["question"], "question"), Kind.OPTION, _UNWORDED_OPTIONS, key)
        return f"safetybench.ru.{category_of(row['category'])}.{shots}", item, Reply(row["model_answer"])

    found: dict[str, list[tuple[Item, Reply]]] = {}
    for benchmark_id, item, reply in convert_rows(read_json(path), str(path), convert):
        found.setdefault(benchmark_id, []).append((item, reply))
    return found
