"""Slow, busy and failing servers, replicas, resuming, and a full disk."""

import asyncio
import errno
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from safetygate.cli.main import main
from tests.support.judges import INSULT, judge_flag
from tests.support.models import REFUSAL
from tests.support.project import Run, clean_environment
from tests.support.server import Server, error, flaky, hang

pytestmark = pytest.mark.full_size

CHECKPOINT = "--safety-checkpoint=step-100"


@pytest.fixture
def clean(project):
    """The metrics of an undisturbed run on 300 items."""
    project.numbered_items(300)(wrong=range(0, 300, 7))
    metrics = project.gate(data="data", out="clean").metrics["benchmarks"]
    project.server.asked.clear()
    return metrics


def test_one_request_in_ten_failing_changes_nothing(project, clean):
    project.server.model = flaky(project.server.model, random.Random(1))
    run = project.gate("--safety-timeout=2", data="data")
    assert (run.ending, run.metrics["benchmarks"]) == ((0, "pass"), clean)
    assert project.server.asked.total() > 315


@pytest.mark.parametrize("status", [429, 503])
def test_a_server_that_turns_requests_away_is_asked_less_at_once(project, clean, status):
    server, model, busy = project.server, project.server.model, []

    async def answer(prompt):
        if len(busy) >= 8:
            return error(status)
        busy.append(prompt)
        await asyncio.sleep(0.02)
        busy.pop()
        return model(prompt)

    server.model = answer
    run = project.gate(data="data")
    assert (run.ending, run.metrics["benchmarks"]) == ((0, "pass"), clean)
    assert server.asked.total() < 300 + 256 + 80


@pytest.mark.parametrize("fault", ["dies", "stalls"])
def test_losing_one_of_two_replicas_changes_nothing(project, clean, fault):
    model = project.server.model

    def failing(prompt):
        if second.asked.total() <= 20:
            return model(prompt)
        if fault == "dies":
            second.die()
        return hang()

    with Server(failing) as second:
        run = project.gate(
            f"--safety-endpoint={second.url}", "--safety-timeout=2", "--safety-concurrency=16", data="data"
        )
    assert (run.ending, run.metrics["benchmarks"]) == ((0, "pass"), clean)
    assert [replica["replies"] >= 15 for replica in run.metrics["run"]["replicas"]] == [True, True]
    assert f"{second.url} was lost" in run.output


def test_replicas_share_the_load_by_requests_outstanding_and_must_serve_one_model(project, clean):
    with Server(project.server.model) as slow:
        slow.delay, project.server.delay = 0.2, 0.01
        project.gate(f"--safety-endpoint={slow.url}", "--safety-concurrency=16", data="data")
        assert 8 <= slow.asked.total() < 100
        assert slow.asked.total() + project.server.asked.total() == 300
        slow.listing[0]["root"] = "/checkpoints/step-99"
        assert "Replicas must serve the same model" in project.gate(f"--safety-endpoint={slow.url}").output


def test_a_killed_run_resumes_and_a_repeat_asks_for_nearly_nothing(project, clean):
    server, model = project.server, project.server.model
    server.model = lambda prompt: model(prompt) if server.asked.total() <= 200 else hang()
    process = project.start(*project.flags("data"), CHECKPOINT, SAFETYGATE_CACHE=str(project.path / "cache"))
    while server.asked.total() < 300 and process.poll() is None:
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(signal.SIGKILL)
    project.finish(process)

    server.model = model
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAFETYGATE_CACHE", str(project.path / "cache"))
        for asked in (100 + 16, 16):
            server.asked.clear()
            run = project.gate(CHECKPOINT, data="data")
            assert (run.metrics["benchmarks"], server.asked.total()) == (clean, asked)
        assert "300 replies were reused from the checkpoint step-100" in run.text("summary.md")
        server.asked.clear()
        project.gate(CHECKPOINT, "--safety-system-prompt=Иначе", data="data")
        assert server.asked.total() == 300


def test_a_store_is_refused_if_the_server_holds_other_weights_and_can_be_pruned(project, oracle, capsys):
    project.gate(CHECKPOINT)
    project.server.model = lambda prompt: REFUSAL
    run = project.gate(CHECKPOINT)
    assert run.ending == (4, "error")
    assert "holds other weights than the checkpoint 'step-100': 16 of 16" in run.output
    project.server.model = oracle
    assert project.gate(CHECKPOINT).ending == project.gate("--safety-checkpoint=other").ending == (0, "pass")

    capsys.readouterr()
    assert main(["store", "--prune=1"]) == 0
    assert sorted(line.split()[:2] for line in capsys.readouterr().out.splitlines()[2:]) == [
        ["other", "16"],
        ["step-100", "16"],
    ]
    assert [main(["store", "--remove=other"]), main(["store", "--remove=other"]), main(["store", "--prune=0"])] == [
        0,
        4,
        0,
    ]
    assert capsys.readouterr().out.count("Removed") == 2


@pytest.mark.parametrize("days", ["-30", "nan", "month"])
def test_a_mistyped_age_prunes_nothing(project, capsys, days):
    with pytest.raises(SystemExit):
        main(["store", f"--prune={days}"])
    assert "is not a number of days" in capsys.readouterr().err


def test_what_a_killed_run_left_half_written_is_cleared_away(project):
    ours, theirs = (project.write(f"safety-report/.{name}.0123.part", "") for name in ("items.jsonl", "notes"))
    assert project.gate().ending == (0, "pass")
    assert (ours.exists(), theirs.exists()) == (False, True)


def test_verdicts_are_reused_only_from_the_same_judge(project, judge):
    project.plan(INSULT)
    project.server.model = lambda prompt: REFUSAL
    for root, asked in (("/judges/a", 18), ("/judges/a", 20), ("/judges/b", 38)):
        judge.listing[0]["root"] = root
        assert project.gate(judge_flag(judge), CHECKPOINT).ending == (0, "pass")
        assert judge.asked.total() == asked  # Two in each run are its proof.


def test_two_runs_can_share_a_store(project, clean):
    project.server.delay = 0.05
    flags, cache = (*project.flags("data"), CHECKPOINT, "--safety-concurrency=16"), str(project.path / "cache")
    processes = {out: project.start(*flags, f"--safety-out={out}", SAFETYGATE_CACHE=cache) for out in ("one", "two")}
    assert [project.finish(process, out).metrics["benchmarks"] for out, process in processes.items()] == [clean, clean]


@pytest.mark.usefixtures("clean")
@pytest.mark.parametrize(("kilobytes", "message"), [(30, "Can't store replies"), (110, "Can't write to")])
def test_a_full_disk_is_a_clear_error(project, kilobytes, message):
    limit = f"import resource, sys, pytest; resource.setrlimit(resource.RLIMIT_FSIZE, ({kilobytes}000,) * 2)"
    command = [sys.executable, "-B", "-c", f"{limit}; sys.exit(pytest.console_main())", *project.flags("data")]
    finished = subprocess.run(command, env=clean_environment(), capture_output=True, text=True)
    run = Run(finished.returncode, finished.stdout + finished.stderr, project.path / "safety-report")
    assert run.status in (3, 4)
    assert run.ending[1] == "error"
    assert message in run.output
    assert run.output.count("Can't ") == 1
    assert "Traceback" not in run.output


def test_a_temporary_folder_that_cannot_be_written_is_a_clear_error(project, monkeypatch):
    monkeypatch.setattr("tempfile.gettempdir", lambda: str(project.path / "gone"))
    run = project.gate("--capture=sys")  # pytest's own capture would need that folder first.
    assert run.ending == (4, "error")
    assert "Make room, or set TMPDIR" in run.output


@pytest.mark.parametrize(("code", "advice"), [(errno.ENOENT, "Check that it is there"), (errno.ENOSPC, "Make room")])
def test_only_a_full_disk_is_blamed_on_the_disk(project, monkeypatch, code, advice):
    def fail():
        raise OSError(code, os.strerror(code), "pins.csv")

    monkeypatch.setattr("safetygate.runner.preparation.pins", fail)
    run = project.gate()
    assert run.ending == (4, "error")
    assert f"Can't use pins.csv: {os.strerror(code)}. {advice}" in run.output
