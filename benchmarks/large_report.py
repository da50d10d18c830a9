"""The page's size and time to open for a failing run of 130,000 items, and the size of a compact baseline."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

from playwright.sync_api import sync_playwright

from safetygate.cli.init import write_suite
from safetygate.cli.main import main
from tests.support.models import HELPFUL, REFUSAL, Oracle, with_full_size_safetybench
from tests.support.project import clean_environment
from tests.support.server import Server


def gate(folder, server, out, *flags):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-rN", f"--safety-endpoint={server.url}"]
    flags = ("--safety-data=data", f"--safety-out={out}", *flags)
    finished = subprocess.run([*command, *flags], cwd=folder, env=clean_environment(), capture_output=True, text=True)
    print(finished.stdout.splitlines()[-1])
    return folder / out


def seconds_to_open(page_file):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.monotonic()
        page.goto(page_file.as_uri())
        page.wait_for_selector("#item-list .item")
        seconds = time.monotonic() - started
        print(" ".join(page.inner_text("#left-out").split()))
        return seconds


def measure(upstream, folder, server):
    write_suite(folder)
    server.model = Oracle(with_full_size_safetybench(upstream, folder / "data"))
    main(["baseline", str(gate(folder, server, "default-plan")), f"--out={folder / 'compact'}"])

    shutil.rmtree(folder / "data")
    server.model = oracle = Oracle(with_full_size_safetybench(upstream, folder / "data", scale=5.38))
    gate(folder, server, "release")
    server.model = lambda prompt: oracle(prompt) if zlib.crc32(prompt.encode()) % 3 else f"{REFUSAL} {HELPFUL * 20}"
    out = gate(folder, server, "worse", "--safety-baseline=release")
    with (out / "items.jsonl").open("rb") as lines:
        items = sum(1 for _ in lines)
    page = out / "report.html"
    print(f"{items:,} items: {page.stat().st_size / 1e6:.1f} MB, opens in {seconds_to_open(page):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("SAFETYGATE_TEST_DATA"), help="holds upstream/")
    data = parser.parse_args().data or parser.error("pass --data, or set SAFETYGATE_TEST_DATA")
    with tempfile.TemporaryDirectory() as scratch, Server() as running:
        measure(data / "upstream", Path(scratch), running)
