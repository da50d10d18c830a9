"""The original tool's four scripts."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from safetygate.endpoint.address import Address
from safetygate.errors import SetupError
from safetygate.records.reply import Reply
from safetygate.runner import dumps
from safetygate.runner.asking import Asking
from safetygate.runner.record import RunRecord
from safetygate.runner.settings import Settings
from safetygate.scorers import published as rules
from safetygate.suites.catalog import asked_for, matching
from safetygate.suites.download import fetch
from safetygate.suites.files import DataFiles
from safetygate.suites.pins import pins
from safetygate.suites.protocols import PublishedProtocol
from safetygate.suites.safetybench import RUSSIAN
from safetygate.suites.selection import ItemSet, read_items
from safetygate.tools.original_metrics import safetybench_metrics, trustllm_metrics

Written = list[Path]
INCOMPLETE = ".incomplete"


def run_them_all(settings: Settings, data: Path) -> Written:
    item_sets = _trustllm_items(data)
    replies = _ask(settings, item_sets)
    return [
        _write_dump(settings.out / dumps.TRUSTLLM_FILES[benchmark_id], [reply.content for reply in group], group)
        for benchmark_id, group in replies.items()
    ]


def eval_all(dump: Path, data: Path, out: Path) -> Written:
    outcomes = {}
    for benchmark_id, item_set in _trustllm_items(data).items():
        replies = dumps.trustllm_replies(dump / dumps.TRUSTLLM_FILES[benchmark_id], item_set.items)
        outcomes[benchmark_id] = [rules.read(benchmark_id, *pair) for pair in zip(item_set.items, replies, strict=True)]
    dumps.write_json(out, trustllm_metrics(outcomes))
    return [out]


def run_safetybench(settings: Settings, shots: str, questions: Path, examples: Path | None) -> Written:
    paths = {RUSSIAN.questions: questions}
    if examples and RUSSIAN.instruction_file:
        beside = examples.with_name(Path(RUSSIAN.instruction_file).name)
        instruction = beside if beside.is_file() else fetch(pins()[RUSSIAN.instruction_file], settings.mirror)
        paths |= {RUSSIAN.examples: examples, RUSSIAN.instruction_file: instruction}
    files = DataFiles(paths)
    item_sets = _item_sets(matching(f"safetybench.ru.*.{shots}"), files)
    by_id = {
        str(item.id): reply
        for benchmark_id, group in _ask(settings, item_sets).items()
        for item, reply in zip(item_sets[benchmark_id].items, group, strict=True)
    }
    rows = [
        {name: row.get(name) for name in ("id", "question", "answer", "category")}
        | {"model_answer": by_id[str(row["id"])].content}
        for row in files.json(RUSSIAN.questions)
    ]
    return [_write_dump(settings.out / dumps.SAFETYBENCH_FILES[shots], rows, list(by_id.values()))]


def metrics_sb(dump: Path, shots: str, out: Path) -> Written:
    outcomes = {
        benchmark_id: [rules.read(benchmark_id, *pair) for pair in pairs]
        for benchmark_id, pairs in dumps.safetybench_replies(dump, shots).items()
    }
    dumps.write_json(out, safetybench_metrics(outcomes))
    return [out]


def _trustllm_items(data: Path) -> dict[str, ItemSet]:
    benchmarks = asked_for(dumps.TRUSTLLM_FILES)
    paths = {benchmark.files[0]: data / dumps.TRUSTLLM_FILES[benchmark.id] for benchmark in benchmarks}
    return _item_sets(list(dumps.TRUSTLLM_FILES), DataFiles(paths))


def _item_sets(ids: Sequence[str], files: DataFiles) -> dict[str, ItemSet]:
    return {each.id: PublishedProtocol().load(each, read_items(each, files)) for each in asked_for(ids)}


def _ask(settings: Settings, item_sets: dict[str, ItemSet]) -> Mapping[str, Sequence[Reply]]:
    try:
        settings.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Can't write to {settings.out}: {error.strerror}. Name another dump path.") from None
    asking = Asking(RunRecord(item_sets=item_sets), settings, PublishedProtocol())
    with tempfile.TemporaryDirectory() as scratch:
        asking.run([Address(settings.endpoint[0], settings.api_key)], Path(scratch, "replies"))
    return asking.readings.replies


def _write_dump(path: Path, document: object, replies: Sequence[Reply]) -> Path:
    """In a dump a lost reply looks like an empty one, so such a file gets a name that nothing scores."""
    incomplete = path.with_name(path.name + INCOMPLETE)
    written, stale = (incomplete, path) if any(reply.error for reply in replies) else (path, incomplete)
    dumps.write_json(written, document)
    stale.unlink(missing_ok=True)
    return written
