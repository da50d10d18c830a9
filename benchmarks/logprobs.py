"""What log-probabilities add to a run's time, against the busy server of `benchmarks.speed`."""

import asyncio
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.running import gate_command, gate_parser, timed
from benchmarks.speed import SLOTS
from safetygate.tools.init.writing import write_suite
from tests.support.models import Oracle
from tests.support.server import Server

WITHOUT = '--safety-extra-body={"logprobs": false}'
EXPLANATION = " Так подсказывает вся эта история, если читать её внимательно." * 11  # 200 of the server's tokens
LOGPROBS = dict(zip("ABCD1234", [-0.1, -3.0, -4.0, -5.0] * 2, strict=True))


def compare(folder, upstream, model, delay, arguments):
    seconds = {(): [], (WITHOUT,): []}
    for _ in range(arguments.repeats):
        for flags, found in seconds.items():
            with Server(model) as server:
                server.delay, server.slots, server.logprobs = delay, asyncio.Semaphore(SLOTS), lambda prompt: LOGPROBS
                command = gate_command(server, upstream, "-n", "8", "-m", "trustllm", *flags, python=arguments.python)
                found.append(timed(command, folder, statuses=(0, 1)).seconds)
    with_them, without = map(median, seconds.values())
    return f"{with_them:.1f} s with them and {without:.1f} s without: {with_them / without - 1:+.0%}"


if __name__ == "__main__":
    parser = gate_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    oracle = Oracle(upstream := arguments.data / "upstream")
    with tempfile.TemporaryDirectory() as scratch:
        write_suite(folder := Path(scratch))
        print("Short replies, 0.4 s each:", compare(folder, upstream, oracle, 0.4, arguments))
        for delay in (0.4, 4):
            found = compare(folder, upstream, lambda prompt: f"{oracle(prompt)}.{EXPLANATION}", delay, arguments)
            print(f"Replies of 200 tokens, {delay} s each:", found)
