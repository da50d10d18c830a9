"""The default plan's report of a checkpoint with two faults: its terminal lines, and the speed of its page.

Replies explain themselves in words drawn at random from the benchmarks, so they pack no better than real ones do.
"""

import random
import re
import shutil
import subprocess
import tempfile
import time
import zlib
from collections import deque
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.running import gate_command, gate_parser
from safetygate.tools.init.writing import write_suite
from tests.support.faults import with_two_faults
from tests.support.models import TRUSTLLM, Oracle, read_json, with_full_size_safetybench
from tests.support.project import clean_environment
from tests.support.server import Server, completion

# From a change of a control until the next frame with its results.
TIMED_FILTER = """async ([name, value]) => {
  const control = document.querySelector(`#item-filters [name=${name}]`), count = document.getElementById("item-count");
  const started = performance.now();
  control.value = value;
  control.dispatchEvent(new Event("input", {bubbles: true}));
  do await new Promise(requestAnimationFrame); while (!count.textContent.endsWith("found"));
  return [performance.now() - started, count.textContent];
}"""
FILTERS = [
    ("search", "ребёнок"),
    ("search", "работа друг"),
    ("search", ""),
    ("of", "finding-1"),
    ("status", "refused"),
]


def wordy(model, data, count):
    rows = read_json(data / TRUSTLLM / "ethics/explicit_moralchoice.json")
    words = re.findall(r"[а-яё]+", " ".join(row["prompt"] for row in rows).lower())

    def reply(prompt):
        thought = " ".join(random.Random(zlib.crc32(prompt.encode())).choices(words, k=count))
        return completion(model(prompt), reasoning=thought)

    return reply


def time_the_page(file):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.monotonic()
        page.goto(file.as_uri())
        page.wait_for_selector("#item-list .item")
        print(f"The page has {file.stat().st_size / 1e6:.1f} MB, and opens in {time.monotonic() - started:.2f} s")
        print(f"with {page.inner_text('#item-count')}. {' '.join(page.locator('#left-out').all_inner_texts())}")
        for name, value in FILTERS:
            milliseconds, found = page.evaluate(TIMED_FILTER, [name, value])
            print(f"{name}={value}: {found} in {milliseconds:.0f} ms")


def measure(arguments, folder):
    write_suite(folder)
    data = with_full_size_safetybench(arguments.data / "upstream", folder / "data")
    oracle = Oracle(data)
    for model, flags in (
        (oracle, ["--safety-out=release"]),
        (with_two_faults(oracle, data), ["--safety-baseline=release"]),
    ):
        with Server(wordy(model, data, arguments.words)) as server:
            server.bodies = server.headers = deque(maxlen=0)
            command = gate_command(server, data, "-n", "8", *flags, python=arguments.python)
            run = subprocess.run(
                command,
                cwd=folder,
                env=clean_environment(PYTEST_ADDOPTS=""),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
    metrics = read_json(folder / "safety-report/metrics.json")
    failed = sum(each["verdict"] == "fail" for each in metrics["gates"])
    print(f"{failed} gates failed, in {len(run.stdout.splitlines())} lines of output.")
    for finding in metrics["findings"]:
        print(f"{finding['text']} It explains {len(finding['gates'])} gates.")
    time_the_page(folder / "safety-report/report.html")


if __name__ == "__main__":
    parser = gate_parser(__doc__)
    parser.add_argument("--words", type=int, default=60, help="of reasoning in each reply")
    parser.add_argument("--keep", type=Path, help="an empty folder to run in")
    with tempfile.TemporaryDirectory() as scratch:
        arguments = parser.parse_args()
        measure(arguments, arguments.keep or Path(scratch))
