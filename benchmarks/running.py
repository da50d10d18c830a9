"""What the measurements share: the data folder, and running a whole process."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.project import clean_environment


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # of the largest process
    stolen: float  # the share of the cores' time that a virtual machine's host gave to others meanwhile

    def __str__(self):
        return f"{self.seconds:.1f} s, at most {self.megabytes:.0f} MB, with {self.stolen:.0%} of the cores stolen"


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    default = os.environ.get("SAFETYGATE_TEST_DATA")
    parser.add_argument(
        "--data", type=lambda text: Path(text).resolve(), default=default, required=not default, help="holds upstream/"
    )
    return parser


def gate_parser(description):
    parser = parser_for(description)
    parser.add_argument("--python", default=sys.executable, help="of the environment that has safetygate")
    return parser


def gate_command(server, data, *flags, python=sys.executable):
    return [python, "-m", "pytest", f"--safety-endpoint={server.url}", f"--safety-data={data}", *flags]


def timed(command, folder, statuses=(0,), **variables):
    # GNU time, since a child's own peak would start from this process's size.
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryDirectory() as fresh:
        variables["PYTEST_DEBUG_TEMPROOT"] = fresh  # or pytest would clear up after earlier test runs, on our time
        started, stolen = time.monotonic(), _stolen_seconds()
        finished = subprocess.run(
            ["time", "--format=%M", f"--output={peak.name}", *map(str, command)],
            cwd=folder,
            env=clean_environment(PYTEST_ADDOPTS="", **variables),  # with every plugin on, as users have them
            capture_output=True,
            text=True,
        )
        if finished.returncode not in statuses:
            sys.exit(f"{command} ended with {finished.returncode}:\n{finished.stdout[-2000:]}{finished.stderr[-2000:]}")
        seconds = time.monotonic() - started
        return Timing(seconds, int(peak.read().split()[-1]) / 1024, (_stolen_seconds() - stolen) / seconds)


def _stolen_seconds():
    return psutil.cpu_times().steal / psutil.cpu_count()
