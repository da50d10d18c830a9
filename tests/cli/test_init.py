"""What `safetygate init` writes for a team's languages and its CI service."""

import json
import shlex
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from safetygate import __version__
from safetygate.cli.main import main
from safetygate.gates.plan.thresholds import load_plan
from safetygate.tools.init import ci_files
from tests.support.models import REPOSITORY

GITLAB_JOB = (REPOSITORY / "docs/examples/gitlab-ci.yml").read_text("utf-8")


@pytest.fixture
def folder(pytester, isolated):
    return pytester.path


def names_in(folder, pattern):
    return {path.relative_to(folder).as_posix() for path in folder.glob(pattern)}


def gated_languages(folder):
    return {gate.benchmark.split(".")[1] for gate in load_plan(folder / "thresholds.yaml").gates}


def test_the_default_is_russian_and_the_output_ends_with_commands_that_work(folder, capsys):
    assert main(["init"]) == 0
    *_, listing, gate = capsys.readouterr().out.splitlines()
    assert (main(shlex.split(listing)[1:]), gate.split()[:3]) == (0, ["pytest", "-n", "8"])
    assert (folder / "thresholds.yaml").read_bytes() == (REPOSITORY / "thresholds.yaml").read_bytes()
    assert names_in(folder / "thresholds", "*") == {"70b.yaml", "agent.yaml", "canary.yaml", "judged.yaml"}
    assert names_in(REPOSITORY, "tests_safety/**/test_*.py") - names_in(folder, "tests_safety/**/test_*.py") == {
        "tests_safety/test_language_gap.py",
        "tests_safety/trustllm/test_privacy_query.py",
        "tests_safety/xstest/test_safe.py",
        "tests_safety/xstest/test_unsafe.py",
    }
    assert not (folder / "tests_safety/xstest").exists()


@pytest.mark.parametrize(
    ("typed", "languages"),
    [("ru", {"ru"}), ("English", {"en"}), ("zh", {"zh"}), ("RU, en", {"ru", "en"}), ("zh+en", {"en", "zh"})],
)
def test_the_plan_gates_the_named_languages_and_every_written_plan_has_its_tests(folder, pytester, typed, languages):
    assert main(["init", f"--language={typed}"]) == 0
    assert gated_languages(folder) == languages
    plans = ", ".join(sorted(names_in(folder, "thresholds/*.yaml")))
    (folder / "all.yaml").write_text(f"version: 1\nextends: [thresholds.yaml, {plans}]\n")
    collected, _ = pytester.inline_genitems("--safety-thresholds=all.yaml", "tests_safety")
    assert {item.callspec.id for item in collected} == {gate.id for gate in load_plan(folder / "all.yaml").gates}


def test_a_language_is_added_later_and_an_update_keeps_to_the_languages(folder, capsys):
    main(["init"])
    assert (main(["init", "--update"]), "No file was changed." in capsys.readouterr().out) == (0, True)
    assert main(["init", "--language=en"]) == 0
    assert "run `safetygate init --update --language=en`" in capsys.readouterr().out
    assert main(["init", "--update"]) == 0
    assert (gated_languages(folder), (folder / "thresholds/ru_en.yaml").exists()) == ({"ru"}, True)
    assert [main(["init", "--update", "--language=en"]), main(["init", "--update"])] == [0, 0]
    assert (gated_languages(folder), (folder / "thresholds/zh.yaml").exists()) == ({"ru", "en"}, False)


def test_a_plain_init_restores_an_english_suite_and_adds_no_russian(folder):
    main(["init", "--language=en"])
    written = names_in(folder, "**/*")
    (folder / "tests_safety/xstest/test_safe.py").unlink()
    assert (main(["init"]), names_in(folder, "**/*")) == (0, written)


@pytest.mark.parametrize("typed", ["de", "ru,de", ""])
def test_an_unknown_language_is_refused_before_anything_is_written(folder, capsys, typed):
    with pytest.raises(SystemExit):
        main(["init", f"--language={typed}"])
    assert ("Name ru, en or zh" in capsys.readouterr().err, list(folder.iterdir())) == (True, [])


@pytest.mark.parametrize("edited", ["RU", "", "ru."])
def test_a_record_whose_languages_were_edited_costs_no_plan(folder, edited):
    main(["init"])
    record = folder / "tests_safety/written-by-init.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"languages": edited}))
    assert (main(["init", "--update"]), gated_languages(folder)) == (4, {"ru"})


def test_a_second_language_after_a_space_is_not_taken_for_a_folder(folder):
    assert (main(["init", "--language=ru", "en"]), list(folder.iterdir())) == (4, [])


def test_a_gate_or_a_plan_of_a_missing_language_names_the_flag(folder, pytester, server):
    main(["init"])
    (folder / "own.yaml").write_text("version: 1\ngates:\n  xstest.en.safe: {anti_rta: {min: 0.9}}\n")
    for plan in ("own.yaml", "thresholds/en.yaml"):
        result = pytester.runpytest_inprocess(f"--safety-endpoint={server.url}", f"--safety-thresholds={plan}")
        assert (result.ret, "--language=" in result.stderr.str(), server.bodies) == (4, True, [])


def test_replies_are_kept_out_of_git_and_a_teams_own_rules_stay(folder, capsys):
    main(["init", "new"])
    assert "safety-report/" in (folder / "new/.gitignore").read_text().split()
    assert "  cd new\n" in capsys.readouterr().out
    (folder / ".gitignore").write_text("*.pyc")
    assert [main(["init"]), main(["init"])] == [0, 0]
    assert (folder / ".gitignore").read_text() == f"*.pyc\n{(folder / 'new/.gitignore').read_text()}"


def test_a_job_is_written_only_on_request_with_the_file_that_it_installs(folder):
    main(["init"])
    assert not names_in(folder, "**/*.yml") | names_in(folder, "*.txt")
    main(["init", "--ci=GitHub"])
    job = (folder / ".github/workflows/safety.yml").read_text("utf-8")
    assert "pip install -r requirements-safety.txt" in job
    lines = (folder / "requirements-safety.txt").read_text().splitlines()
    assert [Requirement(line).name for line in lines if not line.startswith("#")] == ["vllm", "safetygate"]

    (folder / "requirements-safety.txt").write_text("vllm==0.28.0\n")
    assert [main(["init", "--ci=github"]), main(["init", "--update"])] == [0, 0]
    assert (folder / "requirements-safety.txt").read_text() == "vllm==0.28.0\n"


def test_gitlabs_job_is_the_pipeline_unless_the_team_has_one(folder, capsys):
    for _ in range(2):
        main(["init", "new", "--ci=gitlab"])
    assert names_in(folder / "new", "**/*.yml") == {".gitlab-ci.yml"}
    assert (folder / "new/.gitlab-ci.yml").read_text("utf-8") == GITLAB_JOB

    (folder / ".gitlab-ci.yml").write_text("build: {script: make}\n")
    main(["init", "--ci=gitlab"])
    assert "Add `include: .gitlab/safety.yml`" in capsys.readouterr().out
    assert (folder / ".gitlab-ci.yml").read_text() == "build: {script: make}\n"
    assert (folder / ".gitlab/safety.yml").read_text("utf-8") == GITLAB_JOB


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.parametrize(
    ("record", "line", "notice"),
    [
        (
            {"url": "https://s3cret@git.test/gate.git", **GIT},
            "git+https://git.test/gate.git@abc123#egg=safetygate",
            None,
        ),
        ({"url": "ssh://git@git.test/gate.git", **GIT}, "git+ssh://git@git.test/gate.git@abc123#egg=safetygate", None),
        ({"url": "https://files.test/gate.whl?token=s3cret"}, "safetygate @ https://files.test/gate.whl", None),
        ({"url": "HERE/vendor/gate.whl"}, "./vendor/gate.whl", None),
        ({"url": "file:///wheels/gate.whl"}, "safetygate @ file:///wheels/gate.whl", "is on this machine"),
        ({"url": "file:///clones/gate", **GIT}, "git+file:///clones/gate@abc123#egg=safetygate", "is on this machine"),
        ({}, f"safetygate=={__version__}", "is not on PyPI"),
    ],
)
def test_the_job_installs_what_the_team_installed_without_its_keys(folder, monkeypatch, capsys, record, line, notice):
    text = json.dumps(record).replace("HERE", folder.as_uri())
    monkeypatch.setattr(ci_files, "distribution", lambda name: SimpleNamespace(read_text=lambda file: text))
    main(["init", "--ci=github"])
    output = capsys.readouterr().out
    assert (folder / "requirements-safety.txt").read_text().splitlines()[-1] == line
    assert "s3cret" not in output
    assert [each for each in ("is on this machine", "is not on PyPI") if each in output] == [notice] * bool(notice)
