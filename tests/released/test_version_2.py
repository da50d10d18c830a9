"""What the second release wrote still opens: labels, samples, tools, log-probabilities and conversations.

version_2/ is a team's repository as commit a768ba8 left it, without the pages and the suite. It is never regenerated or
edited. These tests use only pytest and the command, as that team does.
"""

import runpy
import shutil

import pytest

from tests.released import runs, runs_2
from tests.released.comparing import differences, digest_of
from tests.released.runs_2 import CHECKPOINT, RUNS, SAVED
from tests.support.judges import judge_flag, proven
from tests.support.models import read_json
from tests.support.project import Run

OF_SCORING_AGAIN = ("/test", "/partial")
PASSING = [name for name, (status, _) in RUNS.items() if status == 0]


@pytest.fixture(autouse=True)
def team(project, judge, monkeypatch):
    """Runs the gate in a copy of the saved repository."""
    shutil.copytree(SAVED, project.path, dirs_exist_ok=True)
    monkeypatch.setenv("SAFETYGATE_CACHE", str(project.path / "cache"))
    runs_2.serve(project.server)
    judge.model = proven(runs.judge)

    def gate(name, *more_flags):
        return project.pytest(f"--safety-endpoint={project.server.url}", judge_flag(judge), *RUNS[name][1], *more_flags)

    return gate


@pytest.fixture
def command(monkeypatch):
    def exit_status(*arguments):
        monkeypatch.setattr("sys.argv", ["safetygate", *arguments])
        with pytest.raises(SystemExit) as ended:
            runpy.run_module("safetygate")
        return ended.value.code

    return exit_status


def assert_is_as_saved(run, name, but=()):
    saved = Run(RUNS[name][0], "", SAVED / name)
    was, now = read_json(saved.folder / "metrics.json"), run.metrics
    changed = differences(saved.items, run.items) + differences(was["run"].get("labels"), now["run"].get("labels"))
    for part in ("verdict", "gates", "benchmarks"):
        changed += differences(was[part], now[part], part)
    assert (run.status, [found for found in changed if not found[0].endswith(but)]) == (saved.status, [])


def test_the_saved_files_are_as_they_were_written():
    assert digest_of(SAVED) == "c62e808833338db5"


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_folder_is_scored_again_whole(project, command, name):
    status = command("score", name, *["--labels=labels.jsonl"] * (name == "labelled"))
    doubts = ("/sure", "/unsure", "/could_turn") * (name == "unlabelled")  # The reader now doubts its misreading.
    assert_is_as_saved(Run(status, "", project.path / "safety-rescored"), name, but=OF_SCORING_AGAIN + doubts)


@pytest.mark.parametrize(
    ("name", "items", "replies"),
    [("labelled", 4, 4), ("samples", 4, 12), ("tools", 4, 4), ("logprobs", 6, 6), ("turns", 4, 10)],
)
def test_the_saved_store_gives_every_reply(team, project, name, items, replies):
    run = team(name, CHECKPOINT)
    assert_is_as_saved(run, name)
    assert run.metrics["run"]["usage"]["reused"] == replies
    assert project.server.asked.total() == items  # Those check that the weights are the same.


def test_the_saved_store_gives_the_verdicts_on_a_row_without_a_system_prompt(team):
    """The judge has since been shown a row's system prompt, so it is asked about the other rows again."""
    assert team("turns", CHECKPOINT).metrics["run"]["judge"]["usage"]["reused"] == 2


@pytest.mark.parametrize("name", PASSING)
def test_a_saved_baseline_pairs_every_item_in_either_form(team, name):
    full, compact = (team(name, f"--safety-baseline={folder}").metrics for folder in (name, f"compact/{name}"))
    assert (full["verdict"], compact["gates"]) == ("pass", full["gates"])
    [items] = {each["n"] for each in full["benchmarks"].values()}
    compared = [gate["comparison"] for gate in full["gates"] if gate["kind"] == "regression"]
    assert {(each["pairs"], each["worse"], each["better"]) for each in compared} == {(items, 0, 0)}


@pytest.mark.parametrize("name", PASSING)
def test_a_saved_folder_gives_its_saved_compact_baseline(project, command, name):
    assert command("baseline", name) == 0
    saved = read_json(SAVED / "compact" / name / "baseline.json")
    written = read_json(project.path / "safety-baseline/baseline.json")
    # A compact baseline now keeps only a digest of the system prompt.
    assert [found for found in differences(saved, written) if found[0] != "/run/system_prompt"] == []


def test_the_saved_sheet_gives_the_saved_labels(project, command):
    assert command("review", "unlabelled", "--read=review.csv") == 0
    assert (project.path / "safety-labels.jsonl").read_bytes() == (SAVED / "labels.jsonl").read_bytes()


@pytest.mark.parametrize("name", PASSING)
def test_the_other_commands_open_a_saved_folder(command, name):
    commands = (["compare", f"compact/{name}", name], ["review", name])
    plan = f"--thresholds={'samples' if name == 'samples' else 'plan'}.yaml"
    assert [command(*each) for each in (*commands, ["calibrate", name, plan])] == [0, 0, 0]
