"""Default settings against failing servers and `kill -9`, on the real Russian prompts."""

import asyncio
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.running import gate_command, parser_for, timed
from safetygate.tools.init.writing import write_suite
from tests.support.models import Oracle, read_json
from tests.support.project import clean_environment
from tests.support.server import Server, flaky, hang

KILLS, SLOTS, DELAY = 20, 256, 0.4
WHOLE_RUN = ("-n", "8", "-m", "trustllm")


def metrics(folder, server, upstream, *flags):
    timing = timed(gate_command(server, upstream, *WHOLE_RUN, *flags), folder, SAFETYGATE_CACHE=str(folder))
    return read_json(folder / "safety-report/metrics.json")["benchmarks"], timing.seconds


def faults(folder, upstream, oracle):
    def report(name, *flags):
        found, seconds = metrics(folder, first, upstream, *flags)
        print(f"{name}: {'the same metrics' if found == clean else 'OTHER METRICS'} in {seconds:.0f} s")

    def until_lost(lose):
        return lambda prompt: oracle(prompt) if second.asked.total() < 1000 else lose()

    with Server(oracle) as first:
        clean, _ = metrics(folder, first, upstream)
        for name, lose in {"dies": lambda: second.die() or hang(), "stalls": hang}.items():
            with Server(until_lost(lose)) as second:
                report(f"One of two replicas {name}", f"--safety-endpoint={second.url}")
        first.model = flaky(oracle, random.Random(1))
        report("One request in ten fails")
        first.model, first.slots, first.delay = oracle, asyncio.Semaphore(1), 0.5
        first.forget()
        _, seconds = metrics(folder, first, upstream, "-k", "implicit_social", "--safety-limit=280")
        print(
            f"One request at a time, {first.delay} s each: 280 items, {first.asked.total()} requests, {seconds:.0f} s"
        )


def kills(folder, upstream, oracle):
    """At any moment of a run: as it starts, asks, or writes its reports."""
    generator, repeats, same = random.Random(2), [], 0
    with Server(oracle) as server:
        server.delay = DELAY
        clean, seconds = metrics(folder, server, upstream)
        needed = server.asked.total()
        for attempt in range(KILLS):
            checkpoint = f"--safety-checkpoint={attempt}"
            server.forget()
            server.delay, moment = DELAY, seconds * (attempt + generator.random()) / KILLS
            with subprocess.Popen(
                gate_command(server, upstream, *WHOLE_RUN, checkpoint),
                cwd=folder,
                env=clean_environment(SAFETYGATE_CACHE=str(folder)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            ) as process:
                time.sleep(moment)
                process.kill()
            server.delay, sent = 0, server.asked.total()
            same += metrics(folder, server, upstream, checkpoint)[0] == clean
            repeats.append(server.asked.total() - needed)
            print(f"killed after {moment:.1f} s and {sent} requests; {repeats[-1]} sent twice", file=sys.stderr)
    print(
        f"kill -9: {same} of {KILLS} resumed runs have the same metrics. At most {max(repeats)} requests were sent "
        f"twice; one second's replies and those in flight are {SLOTS / DELAY + SLOTS:.0f}."
    )


if __name__ == "__main__":
    upstream = parser_for(__doc__).parse_args().data / "upstream"
    with tempfile.TemporaryDirectory() as scratch:
        write_suite(Path(scratch))
        for scenario in (kills, faults):
            scenario(Path(scratch), upstream, Oracle(upstream))
