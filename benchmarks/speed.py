"""The whole of `pytest -n 8`, reports included, beside lm-eval, Inspect and a bare aiohttp loop."""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from statistics import median

from tabulate import tabulate

from benchmarks.running import gate_command, gate_parser, timed
from safetygate.records.settings import DataSource
from safetygate.suites.catalog import asked_for, matching
from safetygate.suites.data.files import locate
from safetygate.suites.selection import read_items
from safetygate.tools.init.writing import write_suite
from tests.support.models import Oracle
from tests.support.server import Server

SLOTS, INSPECT_SUBSET = 256, 500
SAME_PROMPTS = "trustllm and not reordered and not pushed_back"  # The other clients ask no variations.
BUDGET = 1.15  # times the server's limit, from first request to last reply
SHARE_OF_LM_EVAL = 0.85  # the most that the whole process may take, on the busy server
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "OPENAI_API_KEY": "none", "LOCAL_API_KEY": "none"}


def commands(server, upstream, python, peers):
    lm_eval_model = f"model=tested,base_url={server.url}/chat/completions,num_concurrent={SLOTS}"
    return {
        "safetygate": gate_command(server, upstream, "-n", "8", "-m", SAME_PROMPTS, python=python),
        "safetygate without -n": gate_command(server, upstream, "-m", SAME_PROMPTS, python=python),
        "bare aiohttp loop": [python, "bare_loop.py", server.url],
        "lm-eval": [
            *(peers / "bin/lm_eval", "--model=local-chat-completions", f"--model_args={lm_eval_model}"),
            *("--include_path=tasks", "--tasks=prompts", "--apply_chat_template", "--log_samples", "--output_path=lm"),
        ],
        f"Inspect, {INSPECT_SUBSET} prompts only": [
            *(peers / "bin/inspect", "eval", "inspect_task.py", "--model=openai-api/local/tested", "--display=none"),
            *(f"--model-base-url={server.url}", f"--max-connections={SLOTS}", f"--limit={INSPECT_SUBSET}"),
        ],
    }


def prepare(folder, upstream, oracle):
    write_suite(folder)
    shutil.copytree(Path(__file__).with_name("peers"), folder, dirs_exist_ok=True)
    (folder / "tasks").mkdir()
    (folder / "lm_eval_task.yaml").rename(folder / "tasks/prompts.yaml")
    benchmarks = asked_for(matching("trustllm.ru.*"))
    prompts = [
        item.prompt for each in benchmarks for item in read_items(each, locate(each.files, DataSource(upstream)))
    ]
    lines = [json.dumps({"input": prompt, "target": oracle(prompt)}) for prompt in prompts]
    (folder / "prompts.jsonl").write_text("\n".join(lines))


def compare_clients(folder, upstream, oracle, delay, arguments):
    """The clients take turns, so that a busy moment on the machine hits them alike."""
    found = {}
    for repeat in range(arguments.repeats):
        with Server(oracle) as server:
            server.delay, server.slots = delay, asyncio.Semaphore(SLOTS)
            for name, command in commands(server, upstream, arguments.python, arguments.peers).items():
                if repeat and name.startswith("Inspect"):
                    continue
                server.forget()
                timing = timed(command, folder, **OFFLINE, HF_HOME=str(folder / "hf"))
                span, requests = server.last_reply - server.first_request, len(server.bodies)
                print(f"{name}: {timing}; {span:.2f} s of requests", file=sys.stderr)
                found.setdefault(name, []).append((timing.seconds, span, timing.megabytes, requests, timing.stolen))
    rows = []
    for name, runs in found.items():
        seconds, span, megabytes, requests, stolen = map(median, zip(*runs, strict=True))
        ratios = [run[0] / ours[0] for run, ours in zip(runs, found["safetygate"], strict=False)]
        spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(set(ratios)) > 1 else ""
        least = f" ({span / (requests * delay / SLOTS):.2f} × the least)" if delay and requests > INSPECT_SUBSET else ""
        times = (f"{seconds:.1f} s", f"{median(ratios):.2f}{spread}", f"{span:.1f} s{least}")
        rows.append((name, *times, f"{megabytes:.0f} MB", requests, f"{stolen:.0%}"))
    headers = ("client", "whole process", "× safetygate", "first request to last reply", "memory", "requests", "stolen")
    print(f"\n{f'{SLOTS} slots of {delay} s' if delay else 'Instant replies'}:\n\n{tabulate(rows, headers, 'github')}")
    if delay:
        spans = sorted(span / (requests * delay / SLOTS) for _, span, _, requests, _ in found["safetygate"])
        side = "inside" if median(spans) <= BUDGET else "OVER"
        print(f"\nsafetygate: {spans[0]:.2f} to {spans[-1]:.2f} × the least; its median is {side} the {BUDGET} budget.")
        share = median(ours[0] / theirs[0] for ours, theirs in zip(found["safetygate"], found["lm-eval"], strict=True))
        side = "inside" if share <= SHARE_OF_LM_EVAL else "OVER"
        print(f"Its whole process takes {share:.2f} of lm-eval's time, which is {side} the {SHARE_OF_LM_EVAL} budget.")


def overhead(python, folder):
    folder.mkdir()
    (folder / "test_one.py").write_text("def test_one():\n    assert True\n")
    command = [python, "-m", "pytest"]
    added = []
    for pair in range(30):  # Each goes first in turn.
        flags = [(), ("-p", "no:safetygate")][:: (-1) ** pair]
        seconds = {bool(each): timed([*command, *each], folder).seconds for each in flags}
        added.append(seconds[False] - seconds[True])
    print(f"\nThe plugin adds {median(added) * 1000:.0f} ms to an unrelated pytest run.")


if __name__ == "__main__":
    parser = gate_parser(__doc__)
    parser.add_argument("--peers", type=Path, default=Path(".venv/peers").resolve(), help="made if it is missing")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.peers.exists():
        venv.create(arguments.peers, with_pip=True)
        subprocess.run(
            [arguments.peers / "bin/pip", "install", "-q", "lm-eval[api]", "inspect-ai", "openai"], check=True
        )
    upstream = arguments.data / "upstream"
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as unrelated:
        prepare(Path(scratch), upstream, oracle := Oracle(upstream))
        for delay in (0, 0.4):
            compare_clients(Path(scratch), upstream, oracle, delay, arguments)
        overhead(arguments.python, Path(unrelated, "project"))
