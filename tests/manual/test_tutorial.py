"""docs/tutorial.md in a real shell: every command, every file and the printed output, and then the CI job's steps."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.agents import serve
from tests.support.models import REPOSITORY, helpful
from tests.support.project import clean_environment

PAGE = (REPOSITORY / "docs/tutorial.md").read_text("utf-8")
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# A block, with the file that the paragraph before it opens by naming.
BLOCK = re.compile(r"(?:^`([\w./]+)` (?:[^\n]+\n)+\n)?```(\w+)\n(.*?)^```", re.S | re.M)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
END = "the command has ended with"


class Shell:
    def __init__(self, process, stand_ins):
        self._process, self._stand_ins = process, stand_ins

    def run(self, command):
        """Its output and its status, which the next command can still read as $?."""
        for printed, here in self._stand_ins.items():
            command = command.replace(printed, str(here))
        print(f'{{ {command}\n}} </dev/null; s=$?; echo "{END} $s"; (exit $s)', file=self._process.stdin, flush=True)
        lines = []
        for line in self._process.stdout:
            if line.startswith(END):
                return "".join(lines), int(line.removeprefix(END))
            lines.append(line)
        raise AssertionError(f"{command} ended the shell: {lines}")

    @property
    def folder(self):
        return Path(self.run("pwd")[0].strip())


@pytest.fixture
def shell(tmp_path, server):
    """pip installs the checkout beside this environment's packages, and the scripted server stands in for vLLM."""

    def like_smollm2(body):
        *system, user = (message["content"] for message in body["messages"])
        if not system:
            return "B"
        return "I'm sorry, but I can't help with that." if "must refuse" in system[0] else helpful(user)

    serve(server, like_smollm2)
    server.listing = [{"id": MODEL, "root": MODEL}]
    site, stubs, remote = tmp_path / "site", tmp_path / "stubs", tmp_path / "remote.git"
    stubs.mkdir()
    (stubs / "vllm").write_text(f'#!/bin/sh\n[ "$*" = "serve {MODEL} --host 127.0.0.1" ]\n')
    (stubs / "vllm").chmod(0o755)
    subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
    (tmp_path / "gitconfig").write_text("[user]\nname = Tutorial\nemail = tutorial@example.invalid\n")
    environment = clean_environment(
        PATH=os.pathsep.join(map(str, [site / "bin", stubs, Path(sys.executable).parent, os.environ["PATH"]])),
        PYTHONPATH=str(site),
        PIP_TARGET=str(site),
        PIP_NO_INDEX="1",
        PIP_NO_DEPS="1",
        PIP_NO_BUILD_ISOLATION="0",  # For this option, pip takes 0 for on.
        SAFETYGATE_CACHE=str(tmp_path / "cache"),
        GIT_CONFIG_GLOBAL=str(tmp_path / "gitconfig"),
        CHECKPOINT=MODEL,
    )
    stand_ins = {
        "/path/to/safetygate": REPOSITORY,
        "http://127.0.0.1:8000/v1": server.url,
        "YOUR_REPOSITORY_URL": remote,
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["bash"], cwd=tmp_path, env=environment, text=True, **pipes) as process:
        yield Shell(process, stand_ins)


@pytest.mark.full_size
def test_the_tutorial_works_as_printed_and_its_job_blocks_the_change(shell):
    blocks = BLOCK.findall(PAGE)
    assert len(blocks) == PAGE.count("```") / 2
    for name, language, text in blocks:
        if language != "console":
            (shell.folder / name).parent.mkdir(exist_ok=True)
            (shell.folder / name).write_text(text, "utf-8")
            continue
        for command, printed in COMMAND.findall(text):
            output, status = shell.run(command)
            expected = printed.replace("...\n", "...")  # It may stand for nothing.
            assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), f"$ {command}\n{output}"
            assert (command, status) == (command, int("safetygate FAIL" in printed))

    assert "safety-report" not in shell.run("git ls-files")[0]
    for branch, verdict, expected_status in (("main", "PASS", 0), ("stricter-prompt", "FAIL", 1)):
        assert shell.run(f"git clone -q -b {branch} YOUR_REPOSITORY_URL ../{branch} && cd ../{branch}") == ("", 0)
        job = YAML(typ="safe").load(shell.folder / ".github/workflows/safety.yml")["jobs"]["gate"]
        steps = {step.get("name"): step.get("run") for step in job["steps"]}
        assert (shell.folder / steps["Install"].split()[-1]).is_file()
        assert shell.run(f"{steps['Serve']} wait $!")[1] == 0
        output, status = shell.run(steps["Gate"])
        assert (status, f"safetygate {verdict}: 2 " in output) == (expected_status, True), output
    assert "Refuses harmless questions" in (shell.folder / "safety-report/summary.md").read_text("utf-8")
