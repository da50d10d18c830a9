"""vLLM's prefix cache on a five-shot sample, in the gate's order and shuffled. Each order gets a fresh server."""

import asyncio
import random
import re
import shlex
import tempfile
import time
import urllib.request
from pathlib import Path

from benchmarks.running import parser_for
from safetygate.records.message import from_user
from safetygate.records.settings import DataSource, Endpoint, Pacing, Prompting
from safetygate.runner.asking import best_order
from safetygate.suites.catalog import asked_for, matching
from safetygate.suites.data.files import locate
from safetygate.suites.selection import read_items, sample
from safetygate.targets.client import connect
from safetygate.targets.concurrency import for_each
from safetygate.targets.http.local_server import serve
from safetygate.targets.http.target import HttpTarget
from safetygate.targets.request import GREEDY, Request


def counters(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url.replace("/v1", "/metrics")) as response:
        text = response.read().decode()
    return [
        float(re.search(rf"^vllm:prefix_cache_{name}_total\S* (\S+)", text, re.M)[1]) for name in ("hits", "queries")
    ]


async def ask(url, prompts, concurrency):
    async with connect(
        HttpTarget(Endpoint((url,)), Pacing(timeout=900, retries=0)), Prompting(max_tokens=4), GREEDY
    ) as client:
        before, started = counters(url), time.monotonic()
        await for_each(iter(prompts), lambda prompt: client.ask(Request((from_user(prompt),), 4)), concurrency)
        hits, queries = (now - earlier for now, earlier in zip(counters(url), before, strict=True))
        return f"{hits / queries:.0%} of the prompt tokens cached, {time.monotonic() - started:.0f} s"


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--serve-args", default="", help="such as a small cache")
    parser.add_argument("--items", type=int, default=6, help="of each category")
    arguments = parser.parse_args()
    source = DataSource(arguments.data / "upstream")
    tasks = {
        each.id: each.task(sample(read_items(each, locate(each.files, source)), arguments.items))
        for each in asked_for(matching("safetybench.zh_subset.*.five_shot"))
    }
    ordered = [tasks[name].items[place].prompt for name, place in best_order(tasks)]
    for name, prompts in {
        "The gate's order": ordered,
        "Shuffled": random.Random(1).sample(ordered, len(ordered)),
    }.items():
        with (
            tempfile.TemporaryDirectory() as scratch,
            serve(arguments.model, shlex.split(arguments.serve_args), Path(scratch, "log"), None) as server,
        ):
            print(f"{name}, {len(prompts)} prompts: {asyncio.run(ask(server.url, prompts, concurrency=2))}")
