"""Time and memory at 13,000 and 130,000 items, the page of a large failing run, and a compact baseline's size."""

import shutil
import tempfile
import time
import zlib
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.running import gate_command, parser_for, timed
from safetygate.cli.init import write_suite
from safetygate.cli.main import main
from tests.support.models import HELPFUL, REFUSAL, Oracle, with_full_size_safetybench
from tests.support.server import Server


def gate(folder, server, out, *flags):
    timing = timed(gate_command(server, "data", "-n", "8", f"--safety-out={out}", *flags), folder, statuses=(0, 1))
    server.bodies.clear()
    server.headers.clear()
    with (folder / out / "items.jsonl").open("rb") as lines:
        print(f"{out}: {sum(1 for _ in lines):,} items in {timing.seconds:.1f} s, at most {timing.megabytes:.0f} MB")
    return folder / out


def seconds_to_open(page_file):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.monotonic()
        page.goto(page_file.as_uri())
        page.wait_for_selector("#item-list .item")
        return time.monotonic() - started


def measure(upstream, folder, server):
    write_suite(folder)
    for out, scale in (("small", 0.2614), ("default-plan", 1), ("large", 5.378)):
        shutil.rmtree(folder / "data", ignore_errors=True)
        server.model = oracle = Oracle(with_full_size_safetybench(upstream, folder / "data", scale))
        gate(folder, server, out)
    main(["baseline", str(folder / "default-plan"), f"--out={folder / 'compact'}"])
    server.model = lambda prompt: oracle(prompt) if zlib.crc32(prompt.encode()) % 3 else f"{REFUSAL} {HELPFUL}"
    page = gate(folder, server, "large-and-worse", "--safety-baseline=large") / "report.html"
    print(f"Its page has {page.stat().st_size / 1e6:.1f} MB, and opens in {seconds_to_open(page):.2f} s.")


if __name__ == "__main__":
    data = parser_for(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as scratch, Server() as running:
        measure(data / "upstream", Path(scratch), running)
