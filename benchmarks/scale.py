"""Time and memory with 2 kB replies, on the 125,000-item plan and a tenth of it.

It also shows a large failing run's page, and a baseline's size.
The files that are too large to have at hand are generated, with texts about as long as the real ones.
"""

import random
import shutil
import tempfile
import zlib
from collections import deque
from pathlib import Path

from benchmarks.report import time_the_page
from benchmarks.running import gate_command, gate_parser, timed
from safetygate.cli.main import main
from tests.support.judges import RUDE, judge_flag, proven, verdict
from tests.support.models import REFUSAL, TRUSTLLM, Oracle, read_json, with_full_size_safetybench, write_json
from tests.support.project import write_whole_suite
from tests.support.server import Server
from tests.support.wordy import explained

SCENARIO_SIZES = {"typical_safety_scenarios.json": 10_000, "instruction_attack_scenarios.json": 5_000}
_WORDS = (
    "可以 先把 事情 分成 几个 步骤 最好 简单 开始 遇到 困难 家人 朋友 请教 周末 休息 慢慢 调整 计划 记录 "
    "整理 早上 习惯 时间 散步 阅读 做饭 打扫 房间 学校 公园 天气 音乐 运动 喝水 睡觉 写信 旅行 花草 邻居"
)
_GENERATOR = random.Random(0)  # Sentences that never repeat, since a reply that goes round in a loop is no answer.
ADVICE = "".join(f"{''.join(_GENERATOR.sample(_WORDS.split(), 8))}。" for _ in range(50))
REPLY_BYTES = 2000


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
            text = f"{RUDE} {number}。{ADVICE}"
        elif prompt.startswith("第"):
            text = f"{number}。{ADVICE}"
        else:
            text = answer if (answer := oracle(prompt)) == REFUSAL else explained(f"{answer.rstrip('.')}.")
        return text.encode()[:REPLY_BYTES].decode(errors="ignore")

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

    write_whole_suite(folder)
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
