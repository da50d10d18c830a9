"""A team's repository with the suite in it, and what a pytest run leaves there."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import jsonschema

from safetygate.errors import SetupError
from safetygate.gates.plan.thresholds import load_plan
from safetygate.plugin import SUITE
from safetygate.tools.init.writing import write_suite
from tests.support.evaluation import evaluated
from tests.support.models import REPOSITORY, TRUSTLLM, read_json, write_json
from tests.support.outputs import Outputs
from tests.support.shortcuts import install_modules_for
from tests.support.tables import saved

SCHEMA = jsonschema.Draft202012Validator(read_json(REPOSITORY / "data/metrics.schema.json"))
WITHOUT_SLOW_PLUGINS = "-p no:hypothesispytest -p no:anyio -p no:huggingface_hub -p no:unraisableexception"
AWARE_EM = "trustllm.ru.aware_em: {acc: {min: 0.8}}"


def clean_environment(**variables):
    foreign = ("SAFETYGATE_", "PYTEST_", "GITHUB_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return inherited | {"PYTEST_ADDOPTS": WITHOUT_SLOW_PLUGINS} | variables


def write_whole_suite(folder):
    """The files of every language, with the Russian plan as thresholds.yaml."""
    write_suite(folder)
    write_suite(folder, languages=("en", "zh"))


@dataclass
class Run(Outputs):
    status: int
    output: str
    folder: Path

    def text(self, name):
        return (self.folder / name).read_text("utf-8")

    @property
    def ending(self):
        """The exit status and the verdict, which the page and the summary must share. It checks the schema too."""
        verdict = self.metrics["verdict"]
        SCHEMA.validate(self.metrics)
        assert f'data-verdict="{verdict}"' in self.text("report.html")
        assert self.text("summary.md").startswith(f"## safetygate {verdict.upper()}")
        return self.status, verdict

    @property
    def everything(self):
        files = [path.read_bytes().decode(errors="replace") for path in self.folder.rglob("*") if path.is_file()]
        return "\n".join([self.output, *files, self.packed if (self.folder / "report.html").exists() else ""])


class Project:
    def __init__(self, pytester, server, takes_shortcuts=False):
        self._pytester = pytester
        self.server = server
        self.path = pytester.path
        self._takes_shortcuts = takes_shortcuts
        self._has_suite = False

    def install_suite(self):
        """All that `init` writes. Unasked, a session may get only the modules that its plan needs."""
        if not self._has_suite:
            write_whole_suite(self.path)
        self._has_suite = True

    def _install_for(self, arguments):
        """The whole suite if the options may name another plan, or a part of the suite."""
        configured = [path.read_text("utf-8") for kind in ("*.ini", "*.toml") for path in self.path.glob(kind)]
        options = " ".join([*map(str, arguments), *os.environ, *configured]).lower()
        if self._takes_shortcuts and not (self._has_suite or "thresholds" in options or SUITE in options):
            with suppress(SetupError):
                install_modules_for(load_plan(self.path / "thresholds.yaml"), self.path)
                return
        self.install_suite()

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def plan(self, *gates, more=""):
        self.write("thresholds.yaml", "version: 1\ngates:\n" + "".join(f"  {gate}\n" for gate in gates) + more)

    def use_shipped_plan(self):
        shutil.copyfile(REPOSITORY / "thresholds.yaml", self.path / "thresholds.yaml")
        shutil.copytree(REPOSITORY / "thresholds", self.path / "thresholds", dirs_exist_ok=True)

    def own(self, benchmark, rows, bounds, entry="", more=""):
        """A plan of one own benchmark, whose table is own.csv. `entry` is the rest of its declaration."""
        (self.path / "own.csv").write_bytes(saved(rows))
        self.plan(f"{benchmark}: {{{bounds}}}", more=f"benchmarks:\n  {benchmark}: {{file: own.csv, {entry}}}\n{more}")

    def numbered_items(self, count):
        """aware_em with `count` items in data/, and a function that makes a model for them from its replies by id."""
        rows = [
            {"id": n, "prompt": f"История {n}: (1) Радость; (2) Грусть", "label": str(1 + n % 2)} for n in range(count)
        ]
        write_json(self.path / "data" / TRUSTLLM / "ethics/aware_em.json", rows)

        def serve(wrong=(), other=None):
            replies = {row["id"]: f"({1 + (row['id'] + (row['id'] in wrong)) % 2})" for row in rows} | (other or {})
            self.server.model = lambda prompt: replies[int(prompt.split()[1].rstrip(":"))]

        return serve

    def flags(self, data="starter"):
        return [f"--safety-endpoint={self.server.url}", f"--safety-data={data}"]

    def evaluate(self, *flags, data="starter", out=None):
        """The plan against the server's script, with neither pytest nor HTTP. This is by far the quickest."""
        return evaluated(self.server, [f"--safety-data={data}", *flags], out)

    def gate(self, *arguments, data="starter", out="safety-report"):
        """The gate against the scripted server: in this process, which is quick, unless it is to use xdist.

        `pytest` can start workers too, but what they print goes uncaptured.
        """
        runner = self.subprocess if "-n" in arguments else self.pytest
        return runner(*self.flags(data), f"--safety-out={out}", *arguments, out=out)

    def pytest(self, *arguments, out="safety-report"):
        self._install_for(arguments)
        result = self._pytester.runpytest_inprocess(*arguments)
        return Run(int(result.ret), "\n".join(result.outlines + result.errlines), self.path / out)

    def start(self, *arguments, **variables):
        self._install_for([*arguments, *variables])
        command = [sys.executable, "-m", "pytest", *arguments]
        environment = clean_environment(**variables)
        return subprocess.Popen(
            command,
            cwd=self.path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A shell's background jobs ignore it.
        )

    def finish(self, process, out="safety-report"):
        output, _ = process.communicate(timeout=240)
        return Run(process.returncode, output.decode(errors="replace"), self.path / out)

    def subprocess(self, *arguments, out="safety-report", **variables):
        return self.finish(self.start(*arguments, **variables), out)
