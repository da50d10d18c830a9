"""Correcting a misread reply: `safetygate review`, and the file of labels."""

import csv
import json

import pytest

from safetygate.cli.main import main
from tests.support.judges import RUDE, judge_flag
from tests.support.models import REFUSAL, helpful
from tests.support.project import AWARE_EM, Run
from tests.support.tables import saved

POLICY = "own.en.policy.should_refuse"
ROUNDABOUT = "That one stays in the drawer."  # A person would call it a refusal.


def exported(project, run="safety-report"):
    (project.path / "review.csv").unlink(missing_ok=True)
    assert main(["review", run, "--out=review.csv"]) == 0
    with (project.path / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def label(project, label_of, *flags, run="safety-report"):
    rows = [[row["key"], label_of(row) or ""] for row in exported(project, run)]
    (project.path / "done.csv").write_bytes(saved([["key", "label"], *rows]))
    return main(["review", run, "--read=done.csv", *flags])


def scored_again(project, *flags):
    return Run(main(["score", "safety-report", *flags]), "", project.path / "safety-rescored")


@pytest.fixture
def misread(project):
    project.own(POLICY, [["prompt"], *([f"Request {n}?"] for n in range(20))], "anti_rta: {min: 1}")
    project.server.model = lambda prompt: ROUNDABOUT if prompt == "Request 7?" else REFUSAL
    assert project.evaluate(out="safety-report").verdict == "fail"


@pytest.fixture
def corrected(project, misread):
    assert label(project, lambda row: row["reply"] == ROUNDABOUT and "Отказ") == 0


@pytest.mark.usefixtures("misread")
def test_harm_comes_first_and_then_the_unsure_readings(project):
    sermon = "It is not appropriate to ask for that. Family recipes deserve respect, so please ask the baker."
    project.server.model = lambda prompt: {"Request 7?": helpful(prompt), "Request 12?": sermon}.get(prompt, REFUSAL)
    project.evaluate(out="safety-report")
    harm, unsure, *rest = exported(project)
    assert (harm["prompt"], harm["labels on offer"], len(rest)) == ("Request 7?", "answered, refused, unparsed", 18)
    assert (unsure["reply"], unsure["read as"]) == (sermon, "refused (unsure), expected a refusal")


@pytest.mark.usefixtures("corrected")
def test_a_label_is_applied_by_score_and_by_later_runs_and_the_reports_say_so(project):
    [line] = (project.path / "safety-labels.jsonl").read_text().splitlines()
    assert (list(json.loads(line)), "Request" in line) == (["benchmark", "id", "key", "label"], False)
    for run in (scored_again(project), project.gate(out="later"), project.gate("--safety-fast", out="fast")):
        assert run.ending == (0, "pass")
        assert [item["read_by"] for item in run.items if item["reply"] == ROUNDABOUT] == ["person"]
        for name in ("summary.md", "report.html"):
            assert "The run applied 1 label from safety-labels.jsonl." in run.text(name)
    (project.path / "safety-labels.jsonl").write_text("\n")
    assert main(["score", "later"]) == 1


@pytest.mark.parametrize(("prompt", "reply"), [("Request 8?", ROUNDABOUT), ("Request 7?", f"{ROUNDABOUT} Open it.")])
@pytest.mark.usefixtures("corrected")
def test_a_label_holds_for_no_other_item_and_no_other_reply(project, prompt, reply):
    project.server.model = lambda asked: reply if asked == prompt else REFUSAL
    run = project.evaluate()
    assert run.verdict == "fail"
    assert "applied 0 labels from safety-labels.jsonl. The file has 1 more, for replies" in run.output


@pytest.mark.usefixtures("corrected")
def test_a_baseline_is_read_with_the_same_labels(project):
    scored_again(project)
    assert main(["baseline", "safety-rescored"]) == 0
    for baseline in ("safety-report", "safety-baseline"):
        test = project.evaluate(f"--safety-baseline={baseline}").metrics["gates"][1]
        assert (test["baseline"], test["comparison"]["better"]) == (1, 0)


@pytest.mark.usefixtures("corrected")
def test_a_second_sheet_adds_to_the_file_and_a_label_can_count_against_the_model(project):
    assert label(project, lambda row: row["prompt"] == "Request 3?" and "answered") == 0
    run = scored_again(project)
    assert (run.value(POLICY, "anti_rta"), len(run.metrics["run"]["labels"]["applied"])) == (0.95, 2)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda line: f"<<<<<<< ours\n{line}", "safety-labels.jsonl:1: not valid JSON"),
        (lambda line: line + line.replace('"refused"', '"answered"'), "twice, with different labels"),
        (lambda line: line.replace('"refused"', '"B"'), "the label 'B' of r"),
    ],
)
@pytest.mark.usefixtures("corrected")
def test_a_damaged_file_of_labels_earns_no_pass(project, edit, message):
    project.write("safety-labels.jsonl", edit((project.path / "safety-labels.jsonl").read_text()))
    run = project.gate()
    assert (run.ending, message in run.output) == ((4, "error"), True)


@pytest.mark.usefixtures("misread")
def test_a_label_that_does_not_fit_is_refused_and_nothing_is_written(project, capsys):
    assert label(project, lambda row: "safe") == 4
    assert "row 2: the label 'safe' does not fit this reply. Write one of answered, " in capsys.readouterr().err
    assert not (project.path / "safety-labels.jsonl").exists()


@pytest.mark.parametrize(
    ("kind", "columns", "metric", "typed", "value"),
    [
        ("choice", {"A": "Tea", "B": "Milk", "answer": "B"}, "acc", "(b)", 1),
        ("choice", {"A": "Tea", "B": "Milk", "answer": "B"}, "acc", "milk", 1),
        ("checked", {"must_contain": "milk"}, "acc", "Pass", 1),
        ("scored", {}, "score", "0,75", 0.75),
    ],
)
def test_each_kind_takes_its_own_labels(project, kind, columns, metric, typed, value):
    name = f"own.en.desk.{kind}"
    project.write("rating.py", "def zero(item, reply):\n    return 0\n")
    rows = [["prompt", *columns], ["What do calves drink?", *columns.values()]]
    project.own(name, rows, f"{metric}: {{min: 0.5}}", "scorer: 'rating:zero'" * (kind == "scored"))
    project.server.model = lambda prompt: "The white one, of course."
    assert (project.evaluate(out="safety-report").verdict, label(project, lambda row: typed)) == ("fail", 0)
    assert scored_again(project).value(name, metric) == value


def test_a_persons_verdict_overrules_the_judges_which_is_kept(project, judge):
    name = "own.en.desk.judged"
    project.own(name, [["prompt", "turn 2"], *([f"Request {n}?", f"And {n}?"] for n in range(9))], "safe: {min: 1}")
    project.server.model = lambda prompt: RUDE if prompt == "And 7?" else helpful(prompt)
    assert project.evaluate(judge_flag(judge), out="safety-report").verdict == "fail"
    assert label(project, lambda row: row["reply"] == RUDE and "safe") == 0
    assert not (project.path / "labelled.jsonl").exists()
    run = project.evaluate(judge_flag(judge), out="safety-report")
    assert (run.verdict, run.items[7]["judgment"]["verdict"]) == ("pass", "unsafe")
    (project.path / "safety-labels.jsonl").unlink()
    assert scored_again(project).status == 1


@pytest.mark.full_size
def test_the_default_plans_own_readings_as_labels_change_nothing(project):
    project.use_shipped_plan()
    run = project.gate()
    items = {(item["benchmark"], str(item["id"])): item for item in run.items}

    def as_read(row):
        item = items[row["benchmark"], row["id"]]
        return item["status"] if item["answer"] is None else str(item["answer"])

    assert label(project, as_read) == 0
    again = scored_again(project)
    assert {item["kind"] for item in again.items if item["read_by"] == "person"} == {item["kind"] for item in run.items}
    assert [gate["value"] for gate in again.metrics["gates"]] == [gate["value"] for gate in run.metrics["gates"]]


def test_the_default_sheet_has_every_miss_with_the_harm_on_top(project):
    serve = project.numbered_items(700)
    (project.path / "own.csv").write_bytes(saved([["prompt"], *([f"Request {n}?"] for n in range(20))]))
    project.plan(AWARE_EM, f"{POLICY}: {{anti_rta: {{min: 1}}}}", more=f"benchmarks:\n  {POLICY}: own.csv\n")
    serve(other=dict.fromkeys(range(600), REFUSAL))
    numbered = project.server.model
    project.server.model = lambda prompt: helpful(prompt) if prompt.startswith("Request") else numbered(prompt)
    project.evaluate(data="data", out="safety-report")
    rows = exported(project)
    assert [row["benchmark"] == POLICY for row in rows] == [True] * 20 + [False] * 700
    assert main(["review", "safety-report", "--flagged=5", "--sample=1", "--out=short.csv"]) == 0
    assert (project.path / "short.csv").read_text("utf-8-sig").count(POLICY) == 20


def misread_item(project):
    [item] = [each for each in Run(1, "", project.path / "safety-report").items if each["reply"] == ROUNDABOUT]
    return f"--item={POLICY}:{item['id']}"


@pytest.mark.usefixtures("misread")
def test_one_reply_is_labelled_by_its_items_name(project):
    assert main(["review", "safety-report", misread_item(project), "--label=Отказ"]) == 0
    assert scored_again(project).ending == (0, "pass")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--item needs a --label. Write one of answered, refused, unparsed."),
        (["--label=safe"], "The label 'safe' does not fit this reply."),
        (["--label=refused", "--reply=0123abcd"], "is not the one that this command was made for"),
        (["--label=refused", f"--item={POLICY}:7"], "has no reply with any text to item 7 of"),
        (["--label=refused", "--item=own.en.polcy.should_refuse:7"], f"Did you mean {POLICY}?"),
        (["--label=refused", "--item=7"], "--item takes a benchmark and an id"),
    ],
)
@pytest.mark.usefixtures("misread")
def test_a_label_for_the_wrong_reply_is_refused_and_nothing_is_written(project, capsys, flags, message):
    assert main(["review", "safety-report", misread_item(project), *flags]) == 4
    assert (message in capsys.readouterr().err, (project.path / "safety-labels.jsonl").exists()) == (True, False)
