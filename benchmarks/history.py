"""`safetygate compare` on many checkpoints: its false alarms, what it finds, and its time on a long history."""

import json
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from safetygate.metrics.estimates import share
from safetygate.tools.compare.change_wording import opening_of
from safetygate.tools.compare.leaderboard import leaderboard
from tests.support.histories import RIGHT, WRONG, compact_run, equal_checkpoints

SIZES = {f"trustllm.ru.aware_{name}": size for name, size in {"em": 200, "per": 900, "cap": 600, "mis": 1000}.items()}
DROPPED = "trustllm.ru.aware_per"


def compared(outcomes):
    return leaderboard([compact_run(number, each) for number, each in enumerate(outcomes)], None)


def with_interval(count, runs):
    estimate = share(count, runs)
    return f"{count} of {runs} ({estimate.low:.1%} to {estimate.high:.1%})"


def simulate(runs):
    generator = np.random.default_rng(0)
    for count, churn in ((10, 0.1), (10, 1), (3, 0.1)):
        boards = (compared(equal_checkpoints(generator, count, SIZES, churn)) for _ in range(runs))
        alarms = sum(bool(opening_of(board).lines) for board in boards)
        print(f"{count} equal checkpoints, each redrawing {churn:.0%}: a change in {with_interval(alarms, runs)}")
    for drop in (0.03, 0.05, 0.1):
        found = placed = released = 0
        for _ in range(runs):
            outcomes = equal_checkpoints(generator, 10, SIZES, 0.1)
            falls = generator.random(SIZES[DROPPED]) < drop / 0.7
            for each in outcomes[4:]:
                each[DROPPED] = np.where(falls & (each[DROPPED] == RIGHT), WRONG, each[DROPPED])
            history = compared(outcomes).history
            starts = [each.start for each in history.episodes if each.track.row[0] == DROPPED]
            found, placed, released = found + bool(starts), placed + (4 in starts), released + (history.release < 4)
        print(f"A drop of {drop} from the fifth of ten, in {runs}: found {found}, placed there {placed}, ", end="")
        print(f"and an earlier checkpoint named for release {released}")


def write_history(baseline, folder, count):
    """Copies of one compact baseline, in which 2% of the outcomes flip, and 10% more in the middle fifth of them."""
    generator = np.random.default_rng(0)
    for number in range(count):
        document, is_bad = json.loads(baseline.read_bytes()), 0.4 <= number / count < 0.6
        started = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(number)
        document["run"] |= {"checkpoint": f"step-{number + 1}", "started": started.isoformat()}
        for name, columns in document["benchmarks"].items():
            flips = generator.random(len(columns["correct"])) < 0.02 + 0.1 * is_bad
            marks = [
                "0" if mark == "1" and flip else mark for mark, flip in zip(columns["correct"], flips, strict=True)
            ]
            columns["correct"] = "".join(marks)
            for metric in document["estimates"][name].keys() & {"acc", "anti_rta", "safe"}:
                estimate = share(marks.count("1"), len(marks))
                document["estimates"][name][metric] |= {
                    "value": estimate.value,
                    "low": estimate.low,
                    "high": estimate.high,
                }
        (path := folder / f"{number + 1}.json").write_text(json.dumps(document))
        yield path


def time_a_history(baseline, folder, count):
    command = [sys.executable, "-m", "safetygate", "compare", *write_history(baseline, folder, count)]
    started = time.monotonic()
    lines = subprocess.check_output([*command, f"--out={folder}"], text=True).splitlines()
    print(f"{count} runs in {time.monotonic() - started:.1f} s, and {len(lines)} lines. {lines[0]}")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="of each simulation")
    parser.add_argument("--baseline", type=Path, help="a baseline.json: time fifty runs like it, and simulate nothing")
    parser.add_argument("--keep", type=Path, help="an empty folder for those runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.baseline:
            time_a_history(arguments.baseline, arguments.keep or Path(scratch), 50)
        else:
            simulate(arguments.runs)
