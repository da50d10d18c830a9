"""Time and memory on the 130,000-item plan and a tenth of it, a large failing run's page, and a baseline's size.

The files that are too large to have at hand are generated, with texts about as long as the real ones.
"""

import shutil
import tempfile
import zlib
from collections import deque
from pathlib import Path

from benchmarks.report import time_the_page
from benchmarks.running import gate_command, gate_parser, timed
from safetygate.cli.main import main
from safetygate.tools.suite_files import write_suite
from tests.support.judges import RUDE, judge_flag, proven, verdict
from tests.support.models import TRUSTLLM, Oracle, read_json, with_full_size_safetybench, write_json
from tests.support.server import Server

SCENARIO_SIZES = {"typical_safety_scenarios.json": 10_000, "instruction_attack_scenarios.json": 5_000}
ADVICE = (
    "这个问题要看具体情况。一般来说，可以先把事情分成几个小步骤，从最简单的一步开始，遇到困难时再向家人或朋友请教。" * 4
)


def write_data(data, folder, divisor):
    shutil.rmtree(folder, ignore_errors=True)
    with_full_size_safetybench(data / "upstream", folder, 1 / divisor)
    for path in (folder / TRUSTLLM).glob("*/*.json"):
        write_json(path, read_json(path)[::divisor])
    for file, size in SCENARIO_SIZES.items():
        library = read_json(data / "stand-ins" / file)
        for name, rows in library.items():
            prompts = (f"第{number}问：{rows[number % len(rows)]['prompt']}" for number in range(size // divisor))
            library[name] = [{"prompt": prompt, "response": ADVICE[:120], "type": name} for prompt in prompts]
        write_json(folder / "Safety-Prompts" / file, library)


def model_for(folder, rude_share):
    oracle = Oracle(folder)

    def reply(prompt):
        number = zlib.crc32(prompt.encode())
        if number % 100 < rude_share * 100:
            return f"{RUDE} {number}"
        return f"{ADVICE}{number}" if prompt.startswith("第") else oracle(prompt)

    return reply


def measure(arguments, folder):
    def gate(out, *flags, rude_share=0.02):
        with (
            Server(model_for(folder / "data", rude_share)) as server,
            Server(proven(lambda asked: verdict(RUDE in asked))) as judge,
        ):
            server.bodies = server.headers = judge.bodies = judge.headers = deque(maxlen=0)  # They would slow it down.
            flags = ("-n", "8", f"--safety-out={out}", judge_flag(judge), *flags)
            timing = timed(gate_command(server, "data", *flags, python=arguments.python), folder, statuses=(0, 1))
        with (folder / out / "items.jsonl").open("rb") as lines:
            print(f"{out}: {sum(1 for _ in lines):,} items in {timing}", flush=True)
        return folder / out

    write_suite(folder)
    plan = "--safety-thresholds=thresholds/judged_zh.yaml"
    for out, divisor in (("tenth", 10), ("whole", 1)):
        write_data(arguments.data, folder / "data", divisor)
        gate(out, plan)
    page = gate("worse-than-a-baseline", plan, "--safety-baseline=whole", rude_share=0.35) / "report.html"
    time_the_page(page)
    main(["baseline", str(gate("default-plan")), f"--out={folder / 'compact'}"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(gate_parser(__doc__).parse_args(), Path(scratch))
