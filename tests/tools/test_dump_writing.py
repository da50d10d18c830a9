"""What the `upstream` commands leave of earlier dumps, of their input and of other files."""

import shutil
from pathlib import Path

import pytest

from safetygate.cli.main import main
from safetygate.runner.asking import Asker
from tests.support.models import REFUSAL, SAFETYBENCH, STARTER, TRUSTLLM, read_json, write_json
from tests.support.server import error

FILES = {"trustllm": "ethics/aware_em.json", "safetybench": "result_zero.json"}
METRICS = {"trustllm": "metrics.json", "safetybench": "dumps/ours/metrics/metrics_zero.json"}
each_suite = pytest.mark.parametrize("suite", FILES)


def ask(project, suite, data=None):
    port = project.server.url.split(":")[2].removesuffix("/v1")
    if suite == "trustllm":
        flags = ["-m", "tested", "-n", "/ours", "-d", "dumps", "-p", port, "-o", str(data or STARTER / TRUSTLLM)]
        return main(["upstream", "run-them-all", *flags])
    flags = ["--model2test=tested", "--model_name=/ours", "--common_path_dump=dumps", "--shot_type=zero"]
    return main(
        ["upstream", "run-safetybench", *flags, f"--port={port}", f"--path2bench={data or STARTER / SAFETYBENCH}"]
    )


@pytest.fixture
def dumped(project, made_once, suite):
    def dump():
        assert ask(project, suite) == 0

    made_once(f"a dump of {suite}", "dumps", dump)


def measure(suite):
    if suite == "trustllm":
        return main(["upstream", "eval-all", "-m", METRICS[suite], "-d", "dumps/ours", "-o", str(STARTER / TRUSTLLM)])
    flags = ["--model_name=/ours", "--shots_type=zero", "--path2results=dumps", "--path2dump=dumps"]
    return main(["upstream", "metrics-sb", *flags])


def contents(pattern="*"):
    return {path: path.read_bytes() for path in Path("dumps").rglob(pattern) if path.is_file()}


def lose_one_reply(project):
    lost = {}
    project.server.bodies.clear()

    def model(prompt):
        is_late = len(project.server.bodies) > 20  # The first replies show that the server works.
        return error(400) if is_late and lost.setdefault("prompt", prompt) == prompt else REFUSAL

    project.server.model = model


def interrupt(*_):
    raise KeyboardInterrupt


@each_suite
@pytest.mark.parametrize(("failure", "status"), [("a lost reply", 3), ("a wrong key", 4), ("no data", 4), ("^C", 2)])
@pytest.mark.usefixtures("dumped")
def test_a_failed_run_keeps_the_last_dump_which_is_scored_only_on_purpose(
    project, monkeypatch, capsys, suite, failure, status
):
    before = contents()
    if failure == "a lost reply":
        lose_one_reply(project)
    elif failure == "a wrong key":
        project.server.key = "another"
    elif failure == "^C":
        monkeypatch.setattr(Asker, "run", interrupt)
    assert ask(project, suite, "nowhere" if failure == "no data" else None) == status
    assert contents("*.json") == before

    assert (measure(suite), main(["score", "dumps/ours", "--data=starter"])) == (4, 4)
    assert capsys.readouterr().err.count("delete the dump's .incomplete files") == 2
    for path in contents("*.incomplete"):
        path.unlink()
    assert measure(suite) == 0


@each_suite
@pytest.mark.usefixtures("dumped")
def test_a_complete_run_replaces_the_last_dump_and_what_a_failed_run_left(project, suite):
    before = contents()
    lose_one_reply(project)
    assert ask(project, suite) == 3
    project.server.model = lambda prompt: "A new reply."
    assert ask(project, suite) == 0
    assert contents().keys() == before.keys()
    assert all(b"A new reply." in content for content in contents().values())
    assert [measure(suite), measure(suite)] == [0, 0]


@each_suite
@pytest.mark.usefixtures("dumped")
def test_a_failed_first_run_leaves_nothing_to_score_and_no_other_dump_stands_in(project, capsys, suite):
    shutil.copytree("dumps/ours", "dumps", dirs_exist_ok=True)
    shutil.rmtree("dumps/ours")
    lose_one_reply(project)
    assert (ask(project, suite), measure(suite), main(["score", "dumps/ours", "--data=starter"])) == (3, 4, 4)
    assert capsys.readouterr().err.count("is from a run that failed") == 2


@pytest.mark.parametrize("data", ["dumps/ours", "link", STARTER / TRUSTLLM], ids=["input", "linked", "a copy"])
def test_a_dump_does_not_replace_a_folder_of_prompts(project, data):
    shutil.copytree(STARTER / TRUSTLLM, "dumps/ours")
    Path("link").symlink_to("dumps/ours")
    before = contents()
    assert (ask(project, "trustllm", data), contents(), project.server.first_request) == (4, before, None)


def test_a_dump_does_not_replace_questions_that_look_like_one(project, capsys):
    path = project.path / "dumps/ours/result_zero.json"
    write_json(path, [row | {"model_answer": ""} for row in read_json(STARTER / SAFETYBENCH / "resultSB.json")])
    before = contents()
    assert (ask(project, "safetybench", path), contents()) == (4, before)
    assert "holds this run's prompts" in capsys.readouterr().err


@each_suite
@pytest.mark.parametrize("ending", ["", ".incomplete"])
def test_a_dump_does_not_replace_another_file_of_its_name(project, suite, ending):
    project.write(f"dumps/ours/{FILES[suite]}{ending}", '[{"id": 1, "note": "ours"}]')
    before = contents()
    assert (ask(project, suite), contents(), project.server.first_request) == (4, before, None)


@each_suite
@pytest.mark.usefixtures("dumped")
def test_metrics_do_not_replace_another_file_of_their_name(project, suite):
    notes = project.write(METRICS[suite], "Our notes.")
    assert (measure(suite), notes.read_text()) == (4, "Our notes.")


@each_suite
def test_the_original_tools_own_files_are_replaced(project, real_data, suite):
    shutil.copytree(real_data / "conformance/dump", "dumps/ours", copy_function=shutil.copyfile)
    Path("dumps/ours/result_five.json").rename("dumps/ours/result_zero.json")
    theirs = "trustllm_metrics.json" if suite == "trustllm" else "metrics_five.json"
    project.write(METRICS[suite], (real_data / "conformance" / theirs).read_text("utf-8"))
    assert (ask(project, suite), measure(suite)) == (0, 0)
