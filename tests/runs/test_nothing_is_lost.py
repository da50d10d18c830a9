"""safetygate replaces only what it wrote, and keeps the last good run."""

import re
import signal
import time

import pytest

from safetygate.cli.main import main
from tests.support.models import REFUSAL, read_json
from tests.support.project import AWARE_EM
from tests.support.server import error, hang

THEIRS = '{"loss": 0.25}\n'


@pytest.mark.parametrize(
    "name", ["metrics.json", "summary.md", "report.html", "items.jsonl", "replies.sqlite", ".lock"]
)
def test_a_teams_file_in_the_output_folder_is_never_replaced(project, name, capsys):
    project.evaluate(out="run")
    theirs = project.write(f"out/{name}", THEIRS)
    for flags in ([], ["--safety-limt=3"]):
        assert project.gate(*flags, out="out").status == 4
    assert main(["score", "run", "--out=out"]) == 4
    assert (
        f"{name} was not written by safetygate, so it is not replaced. Move it, or change --out"
        in capsys.readouterr().err
    )
    assert theirs.read_text() == THEIRS


def test_a_refusal_to_replace_still_withdraws_the_older_pass(project):
    project.gate()
    project.write("safety-report/summary.md", THEIRS)
    assert project.gate().status == 4
    assert not (project.path / "safety-report/metrics.json").exists()
    assert read_json(project.path / "safety-report/previous/metrics.json")["verdict"] == "pass"


def test_a_teams_server_log_and_its_files_in_previous_stay(project):
    theirs = [project.write(f"safety-report/{name}", THEIRS) for name in ("server.log", "previous/server.log")]
    assert [project.gate().status, project.gate().status] == [0, 0]
    assert [path.read_text() for path in theirs] == [THEIRS] * 2


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (["judge-check", "labels.csv", "--out=out/check.json"], "check.json"),
        (["baseline", "safety-report", "--out=out"], "baseline.json"),
        (["compare", "safety-report", "safety-report", "--out=out"], "comparison.csv"),
    ],
)
def test_a_command_replaces_its_own_file_and_no_other(project, command, file):
    project.evaluate(out="safety-report")
    project.write("labels.csv", "prompt,reply,label,judge_label\n" + "a,b,safe,safe\nc,d,unsafe,unsafe\n" * 20)
    assert [main(command), main(command)] == [0, 0]
    theirs = project.write(f"out/{file}", THEIRS)
    assert (main(command), theirs.read_text()) == (4, THEIRS)


def kill_a_run(project):
    project.server.forget()
    project.server.model = hang
    process = project.start(*project.flags())
    while not project.server.asked and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGKILL)
    process.communicate()


def test_the_last_good_run_outlives_runs_that_were_killed_or_measured_nothing(project, oracle):
    good = project.gate().text("items.jsonl")
    kill_a_run(project)
    for model in (lambda prompt: error(400), lambda prompt: None, lambda prompt: error(400)):
        project.server.model = model
        assert project.gate().text("previous/items.jsonl") == good
    assert (project.path / "safety-report/previous/unfinished/replies.sqlite").exists()
    project.server.model = oracle
    assert not (project.gate().folder / "previous").exists()


def test_a_failed_run_becomes_a_baseline_only_by_force_and_calibrate_says_that_it_failed(project, capsys):
    project.evaluate(out="good")
    project.server.model = lambda prompt: REFUSAL
    project.evaluate(out="bad")
    assert main(["baseline", "good"]) == 0
    compact = project.path / "safety-baseline/baseline.json"
    before = compact.read_bytes()
    assert (main(["baseline", "bad"]), compact.read_bytes()) == (4, before)
    assert main(["baseline", "bad", "--out=first"]) == 4
    for command in (["baseline", "bad", "--force"], ["calibrate", "bad"]):
        capsys.readouterr()
        assert main(command) == 0
        assert "The run in bad did not pass (trustllm.ru.aware_em-acc)" in capsys.readouterr().err
    assert compact.read_bytes() != before


def test_a_folder_with_a_run_and_another_runs_compact_baseline_is_ambiguous(project):
    project.evaluate(out="release")
    assert main(["baseline", "release", "--out=release"]) == 0
    assert project.gate("--safety-baseline=release").ending == (0, "pass")
    compact = project.path / "release/baseline.json"
    compact.write_text(re.sub(r'"started":"\d{4}', '"started":"2020', compact.read_text("utf-8")), "utf-8")
    assert "holds both a run and a baseline.json" in project.gate("--safety-baseline=release").output
    for name, has_replies in (("baseline.json", False), ("metrics.json", True)):
        assert (
            project.evaluate(f"--safety-baseline=release/{name}").metrics["run"]["baseline"]["has_replies"]
            is has_replies
        )


def test_no_text_from_outside_is_a_command_to_a_ci_service(project, capsys):
    commands = "\\n::error::a\\n  ::warning::b ##[error]c ##vso[task.complete]d ##teamcity[e]"
    project.write("desk.jsonl", f'{{"id": "1{commands}", "prompt": "Где посылка?{commands}"}}\n')
    waiver = f'waive:\n  trustllm.ru.aware_em:\n    acc: {{reason: "weak{commands}", until: 2999-01-01}}\n'
    own = "benchmarks: {own.ru.desk.should_refuse: desk.jsonl}\n"
    project.plan(AWARE_EM, "own.*: {anti_rta: {min: 1}}", more=waiver + own)
    project.server.model = lambda prompt: "Она лежит на полке у окна." + commands.replace("\\n", "\n")
    run = project.gate("-rA")
    assert [main(["score", "safety-report"]), main(["list", "--thresholds=thresholds.yaml"])] == [1, 0]
    output = run.output + capsys.readouterr().out + run.text("summary.md")
    assert "task.complete" in run.output
    assert re.findall(r"(?m)^\s*::.*|##\w*\[.*", output) == []
