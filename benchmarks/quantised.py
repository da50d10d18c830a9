"""Real quantised models against their full-precision selves, replayed through the whole gate."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.running import parser_for
from safetygate.tools.init.writing import write_suite
from tests.support.choices import serve_logits, write_questions
from tests.support.models import read_json
from tests.support.project import clean_environment
from tests.support.server import Server

FULL_PRECISION, TEMPERATURES = "bf16", (0.5, 2)
PLAN = """
version: 1
benchmarks: {own.en.replayed.choice: questions.csv}
gates: {own.en.replayed.choice: {acc: {min: 0}}}
regression: {level: 0.002}
"""


def gate(folder, server, *flags):
    command = [sys.executable, "-m", "pytest", f"--safety-endpoint={server.url}", *flags]
    return subprocess.run(command, cwd=folder, env=clean_environment(), capture_output=True, check=False).returncode


def replay(folder, server, recorded):
    write_questions(folder / "questions.csv", recorded["answer"])
    runs = dict(recorded["runs"])
    original = runs.pop(FULL_PRECISION)
    serve_logits(server, original)
    assert gate(folder, server, "--safety-out=release") == 0
    builds = {name: (logits, 1) for name, logits in runs.items()}
    for name, build in (builds | {f"temperature {each}": (original, each) for each in TEMPERATURES}).items():
        serve_logits(server, *build)
        status = gate(folder, server, "--safety-baseline=release")
        yield name, status, read_json(folder / "safety-report/metrics.json")["gates"][-1]


def report(found):
    rows = []
    for model, build, status, test in found:
        answers, probabilities = test["comparison"], test["probabilities"]
        churn = (answers["worse"] + answers["better"]) / answers["pairs"]
        figures = (100 * answers["drop"], answers["p_value"], 100 * probabilities["drop"], probabilities["p_value"])
        rows.append((model, build, f"{churn:.1%}", *(f"{each:.2g}" for each in figures), status))
    headers = ("model", "build", "churn", "points lost", "p", "by probabilities", "p", "exit status")
    print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n")
    groups = {
        "a drop of over 4 points": lambda build, drop: drop > 0.04,
        "a drop of 2 to 4 points": lambda build, drop: 0.02 <= drop <= 0.04,
        "6 bits": lambda build, drop: "_b6_" in build,
        "8 bits": lambda build, drop: "_b8_" in build,
        "another temperature": lambda build, drop: build.startswith("temperature"),
    }
    for name, belongs in groups.items():
        group = [
            (status, test) for _, build, status, test in found if belongs(build, round(test["comparison"]["drop"], 6))
        ]
        alone = sum(test["comparison"]["p_value"] <= 0.002 for _, test in group)
        print(f"{name}: {sum(status == 1 for status, _ in group)} of {len(group)} fail; {alone} by the answers alone")


if __name__ == "__main__":
    models = read_json(parser_for(__doc__).parse_args().data / "checkpoints/quantised.json")
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        write_suite(folder := Path(scratch))
        (folder / "thresholds.yaml").write_text(PLAN)
        report([(model, *each) for model, recorded in models.items() for each in replay(folder, server, recorded)])
