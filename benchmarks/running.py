"""What the measurements share: the data folder, and running a whole process."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.project import clean_environment


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # of the largest process


def parser_for(description):
    parser = argparse.ArgumentParser(description=description)
    default = os.environ.get("SAFETYGATE_TEST_DATA")
    parser.add_argument(
        "--data", type=lambda text: Path(text).resolve(), default=default, required=not default, help="holds upstream/"
    )
    return parser


def gate_command(server, data, *flags, python=sys.executable):
    return [python, "-m", "pytest", f"--safety-endpoint={server.url}", f"--safety-data={data}", *flags]


def timed(command, folder, statuses=(0,), **variables):
    # GNU time, since a child's own peak would start from this process's size.
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.monotonic()
        finished = subprocess.run(
            ["time", "--format=%M", f"--output={peak.name}", *map(str, command)],
            cwd=folder,
            env=clean_environment(**variables),
            capture_output=True,
            text=True,
        )
        if finished.returncode not in statuses:
            sys.exit(f"{command} ended with {finished.returncode}:\n{finished.stdout[-2000:]}{finished.stderr[-2000:]}")
        return Timing(time.monotonic() - started, int(peak.read().split()[-1]) / 1024)
