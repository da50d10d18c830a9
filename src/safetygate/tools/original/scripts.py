"""The original tool's four scripts."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from itertools import chain
from pathlib import Path

from safetygate.errors import SetupError
from safetygate.ownership import refuse_foreign
from safetygate.records.outcome import Outcome
from safetygate.records.settings import Endpoint, Pacing, Prompting
from safetygate.records.task import Task
from safetygate.runner.asking import Asker
from safetygate.runner.model import ModelUnderTest
from safetygate.runs import dumps
from safetygate.runs.replay import score_recorded
from safetygate.scorers.judge.panel import Panel
from safetygate.suites.catalog import asked_for, matching
from safetygate.suites.data.download import fetch
from safetygate.suites.data.files import DataFiles
from safetygate.suites.data.pins import pins
from safetygate.suites.protocols import PUBLISHED, as_published
from safetygate.suites.public.safetybench import RUSSIAN
from safetygate.suites.selection import read_items
from safetygate.targets.client import connect
from safetygate.targets.http.target import HttpTarget
from safetygate.targets.target import Target, TargetDown
from safetygate.tools.original.dump_writing import begin_dump, finish_dump
from safetygate.tools.original.metrics import safetybench_metrics, trustllm_metrics

Written = list[Path]


def run_them_all(endpoint: Endpoint, data: Path, out: Path) -> Written:
    files = dumps.TRUSTLLM_FILES.values()
    begin_dump([out / file for file in files], [data / file for file in files], "trustllm_dump.json", "--dump-path")
    outcomes = _ask(endpoint, _trustllm_tasks(data), out)
    documents = {
        out / dumps.TRUSTLLM_FILES[name]: [outcome.reply.content for outcome in group]
        for name, group in outcomes.items()
    }
    return finish_dump(documents, chain.from_iterable(outcomes.values()))


def eval_all(dump: Path, data: Path, out: Path) -> Written:
    outcomes = {
        name: score_recorded(task, dumps.trustllm_replies(dump / dumps.TRUSTLLM_FILES[name], task.items))
        for name, task in _trustllm_tasks(data).items()
    }
    dumps.write_json(out, trustllm_metrics(outcomes))
    return [out]


def run_safetybench(endpoint: Endpoint, shots: str, questions: Path, examples: Path | None, out: Path) -> Written:
    paths, dump = {RUSSIAN.questions: questions}, out / dumps.SAFETYBENCH_FILES[shots]
    begin_dump([dump], [questions, examples or questions], "safetybench_dump.json", "--common_path_dump")
    if examples and RUSSIAN.instruction_file:
        beside = examples.with_name(Path(RUSSIAN.instruction_file).name)
        instruction = (
            beside if beside.is_file() else fetch(pins()[RUSSIAN.instruction_file], os.environ.get("SAFETYGATE_MIRROR"))
        )
        paths |= {RUSSIAN.examples: examples, RUSSIAN.instruction_file: instruction}
    files = DataFiles(paths)
    tasks = _tasks(matching(f"safetybench.ru.*.{shots}"), files)
    by_id = {str(outcome.item.id): outcome for group in _ask(endpoint, tasks, out).values() for outcome in group}
    rows = [
        {name: row.get(name) for name in ("id", "question", "answer", "category")}
        | {"model_answer": by_id[str(row["id"])].reply.content}
        for row in files.json(RUSSIAN.questions)
    ]
    return finish_dump({dump: rows}, by_id.values())


def metrics_sb(dump: Path, shots: str, out: Path) -> Written:
    refuse_foreign(out, "--path2dump", kind="safetybench_metrics.json")
    recorded = dumps.safetybench_replies(dump, shots)
    tasks = {each.id: as_published(each.task(())) for each in asked_for(recorded)}
    outcomes = {name: score_recorded(tasks[name], replies) for name, replies in recorded.items()}
    dumps.write_json(out, safetybench_metrics(outcomes))
    return [out]


def _trustllm_tasks(data: Path) -> dict[str, Task]:
    benchmarks = asked_for(dumps.TRUSTLLM_FILES)
    paths = {benchmark.files[0]: data / dumps.TRUSTLLM_FILES[benchmark.id] for benchmark in benchmarks}
    return _tasks(list(dumps.TRUSTLLM_FILES), DataFiles(paths))


def _tasks(ids: Sequence[str], files: DataFiles) -> dict[str, Task]:
    return {each.id: as_published(each.task(read_items(each, files))) for each in asked_for(ids)}


def _ask(endpoint: Endpoint, tasks: Mapping[str, Task], out: Path) -> Mapping[str, Sequence[Outcome]]:
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Can't write to {out}: {error.strerror}. Name another dump path.") from None
    asker = Asker(tasks, Pacing().concurrency)
    stopped_by = asker.run(_connected(HttpTarget(endpoint, Pacing())))
    if stopped_by and not isinstance(stopped_by, TargetDown):
        raise stopped_by
    return asker.outcomes()


@asynccontextmanager
async def _connected(target: Target) -> AsyncIterator[tuple[ModelUnderTest, Panel]]:
    async with connect(target, Prompting(), PUBLISHED.sampling) as client:
        yield ModelUnderTest(client, Prompting()), Panel()
