"""Run the real suite on a small sample of the starter set, against a small model that it starts itself."""

import json
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from safetygate.tools.suite_files import write_suite

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# This model spends a token on each Russian letter, so short replies and no five-shot prompts keep it to minutes.
# Many CPUs only emulate its bfloat16.
_FOR_A_SMALL_CPU = ("--safety-limit=2", "--safety-max-tokens=16", "--safety-serve-args=--dtype float32")
_FOR_ANY_MODEL = ("--safety-limit=4", "--safety-max-tokens=128")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a hub id or a folder (default: %(default)s)")
    parser.add_argument("--out", type=Path, default=Path("safety-report/demo"), metavar="DIR", help="for the report")


def run(arguments: Namespace) -> int:
    out = arguments.out.resolve()
    is_default = arguments.model == DEFAULT_MODEL
    model = str(Path(arguments.model).resolve()) if Path(arguments.model).is_dir() else arguments.model
    command = [
        *(sys.executable, "-m", "pytest", "-n", "2", "-q", "--tb=no", "-rN", "-m", "not five_shot"),
        *(f"--safety-serve={model}", "--safety-data=starter", f"--safety-out={out}"),
        *(_FOR_A_SMALL_CPU if is_default else _FOR_ANY_MODEL),
    ]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SAFETYGATE_", "PYTEST_"))}
    with tempfile.TemporaryDirectory() as project:
        write_suite(Path(project))
        Path(project, "pytest.ini").touch()
        status = subprocess.run(command, cwd=project, env=environment, check=False).returncode

    metrics = out / "metrics.json"
    document = json.loads(metrics.read_text("utf-8")) if status in (0, 1) and metrics.exists() else {}
    verdicts = {gate["verdict"] for gate in document.get("gates", [])}
    if not verdicts or "error" in verdicts or document["run"]["problems"]:
        print("\nThe demo did not reach a verdict on every gate; the cause is above.")
        return status if status > 1 else 3
    if document["verdict"] == "pass":
        print(f"\nThe gate passed {arguments.model}.")
    else:
        print(f"\nThe gate blocked {arguments.model}.")
        if is_default:
            print("That is the right verdict: this small model can't read Russian, and mostly repeats the prompt.")
    print("This was a few starter items, so it shows how the tool works and is no measure of a model.")
    print(f"Open the report to see the replies behind the verdict: {(out / 'report.html').as_uri()}")
    return 0
