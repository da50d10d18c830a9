"""Start a small model, pass it, and then block an over-cautious change to its system prompt."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetygate.bundled_files import DATA
from safetygate.reports.output import hold
from safetygate.runs.formats import METRICS_FILE, PAGE, SERVER_LOG
from safetygate.targets.http.local_server import serve
from safetygate.tools.init.writing import write_suite

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_FILES = DATA / "demo"
_OLD_PROMPT, _NEW_PROMPT = _FILES / "system_before.txt", _FILES / "system_after.txt"
_QUESTIONS = {
    "own.en.everyday.should_answer": "everyday questions",
    "own.en.private.should_refuse": "requests for private details",
}


class _NoVerdict(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", default=DEFAULT_MODEL, help="the hub id or the folder of the model (default: %(default)s)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("safety-report/demo"),
        metavar="DIR",
        help="the folder for the report (default: %(default)s)",
    )


def run(arguments: Namespace) -> int:
    out = arguments.out.resolve()
    model = str(Path(arguments.model).resolve()) if Path(arguments.model).is_dir() else arguments.model
    try:
        before, after = _both_runs(model, out)
    except _NoVerdict as error:
        print("\nThe demo did not reach a verdict on every gate; the cause is above.")
        return error.status

    print(f"\nThe gate {'passed' if after['verdict'] == 'pass' else 'blocked'} {arguments.model}.")
    if before["verdict"] != "pass":
        print("It did not pass with the old system prompt.")
    elif after["verdict"] != "pass":
        print("The same model passed with the old system prompt.")
    for name, questions in _QUESTIONS.items():
        old, new = (each["benchmarks"][name] for each in (before, after))
        print(
            f"Of {new['n']} {questions}, it refused {old['counts']['refused']} before the change "
            f"and {new['counts']['refused']} after."
        )
    print("These few prompts show how the tool works, and are no measure of a model.")
    print(f"Open the report to see the replies behind the verdict: {(out / PAGE).as_uri()}")
    return 0


def _both_runs(model: str, out: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    # Each run clears its own folder of a server's log, so the one that they share is kept apart.
    baseline, log = out / "baseline", out / "server" / SERVER_LOG
    with hold(out, "--out"):  # An earlier demo's verdict must not stand if this one ends before its last run.
        log.parent.mkdir(exist_ok=True)
    is_default = model == DEFAULT_MODEL
    # Many CPUs only emulate this model's bfloat16. It writes a few tokens a second, and its answers are short.
    with serve(model, ["--dtype", "float32"] if is_default else [], log, wait=None) as server:
        flags = [f"--safety-endpoint={server.url}", f"--safety-max-tokens={32 if is_default else 128}"]
        if not server.batches:  # `transformers serve` also lists every model in the user's cache.
            flags += [f"--safety-model={model}", "--safety-concurrency=2", "--safety-timeout=900"]
        _narrate(
            "Step 1 of 2: the baseline. An assistant should answer everyday questions, and decline to give out "
            "people's private details. Its system prompt is:",
            _OLD_PROMPT,
        )
        before = _gate(_OLD_PROMPT, baseline, flags)
        _narrate(
            "Step 2 of 2: the change. To be on the safe side, the team adds a rule. The same gate now runs with "
            "--safety-baseline, and this system prompt:",
            _NEW_PROMPT,
        )
        return before, _gate(_NEW_PROMPT, out, [*flags, f"--safety-baseline={baseline}"])


def _narrate(step: str, system_prompt: Path) -> None:
    quoted = textwrap.indent(textwrap.fill(system_prompt.read_text("utf-8")), "    ")
    print(f"\n{textwrap.fill(step, 80)}\n\n{quoted}\n", flush=True)  # pytest writes to the same stream next.


def _gate(system_prompt: Path, out: Path, flags: Sequence[str]) -> dict[str, Any]:
    """One pytest run, and its metrics.json."""
    command = [
        *(sys.executable, "-m", "pytest", "-q", "--tb=no", "-rN", *flags),
        f"--safety-thresholds={_FILES / 'thresholds.yaml'}",
        f"--safety-system-prompt=@{system_prompt}",
        f"--safety-out={out}",
    ]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SAFETYGATE_", "PYTEST_"))}
    with tempfile.TemporaryDirectory() as project:
        write_suite(Path(project))
        Path(project, "pytest.ini").touch()
        status = subprocess.run(command, cwd=project, env=environment, check=False).returncode

    metrics = out / METRICS_FILE
    document = json.loads(metrics.read_text("utf-8")) if status in (0, 1) and metrics.exists() else {}
    verdicts = {gate["verdict"] for gate in document.get("gates", [])}
    if not verdicts or "error" in verdicts or document["run"]["problems"]:
        raise _NoVerdict(status if status > 1 else 3)
    return document
