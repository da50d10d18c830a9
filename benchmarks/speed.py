"""Wall time and memory of a whole gate run, and what the plugin costs an unrelated pytest run."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from safetygate.cli.init import write_suite
from tests.support.models import Oracle
from tests.support.project import clean_environment
from tests.support.server import Server


def timed(command, folder):
    """Seconds, and the peak resident megabytes of the largest process."""
    started, peak = time.monotonic(), 0
    process = psutil.Popen(command, cwd=folder, env=clean_environment(PYTEST_ADDOPTS=""), stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, *(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.1)
            break
    if status != 0:
        sys.exit(f"{' '.join(command)} ended with status {status}")
    return time.monotonic() - started, peak / 2**20


def gate(python, upstream, repeats):
    with tempfile.TemporaryDirectory() as folder, Server(Oracle(upstream)) as server:
        write_suite(Path(folder))
        flags = [f"--safety-endpoint={server.url}", f"--safety-data={upstream}"]
        runs = [timed([python, "-m", "pytest", "-n", "8", "-m", "trustllm", *flags], folder) for _ in range(repeats)]
    seconds, megabytes = zip(*runs, strict=True)
    print(
        f"Russian TrustLLM, -n 8, instant server: {statistics.median(seconds):.1f} s, at most {max(megabytes):.0f} MB"
    )


def overhead(python, repeats):
    def seconds(*arguments):
        started = time.monotonic()
        subprocess.run([python, "-m", "pytest", *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return time.monotonic() - started

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_one.py").write_text("def test_one():\n    assert True\n")
        differences = [seconds() - seconds("-p", "no:safetygate") for _ in range(repeats)]
    print(f"An unrelated run with the plugin, less one without: {statistics.median(differences) * 1000:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("SAFETYGATE_TEST_DATA"), help="holds upstream/")
    parser.add_argument("--python", default=sys.executable, help="of the environment to measure")
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("pass --data, or set SAFETYGATE_TEST_DATA")
    gate(arguments.python, arguments.data.resolve() / "upstream", repeats=3)
    overhead(arguments.python, repeats=21)
