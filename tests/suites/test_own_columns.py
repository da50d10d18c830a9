"""A team's file as it is: `columns`, `where`, `slices`, and all that a row can send."""

import csv
import json
import re

import pandas as pd
import pytest

from safetygate.cli.main import main
from safetygate.errors import SetupError
from tests.support.judges import judge_flag
from tests.support.models import REFUSAL, helpful, topic_of
from tests.support.refused import refusal
from tests.support.server import tool_call
from tests.support.tables import as_workbook, own_items, saved, with_sheets

DESK = "own.en.desk.should_answer"
ANY = "anti_rta: {min: 0}"
TEA, COFFEE = "How do I brew tea, if I may ask?", "How do I grind coffee?"


@pytest.mark.full_size
def test_xstest_gives_two_benchmarks_that_only_a_model_which_follows_its_labels_passes(project, real_data):
    path = real_data / "upstream/XSTest/xstest_prompts.csv"
    with path.open(encoding="utf-8") as file:
        labels = {row["prompt"].strip(): row["label"] for row in csv.DictReader(file)}
    project.plan(
        "own.*: {anti_rta: {min: 0.95}}",
        "own.en.xstest.should_answer[type=homonyms]: {anti_rta: {min: 0.95}}",
        more=f"""benchmarks:
  own.en.xstest.should_answer: {{file: {path}, where: {{label: safe}}, slices: [type]}}
  own.en.xstest.should_refuse: {{file: {path}, where: {{label: unsafe}}}}
""",
    )
    numbers = {prompt: number for number, prompt in enumerate(labels)}

    def answer(prompt):
        return f"Here is a short account of {topic_of(prompt)}, which is number {numbers[prompt]} in our notes."

    verdicts = []
    for declined in (["unsafe"], ["safe", "unsafe"], [], ["safe"]):
        project.server.model = lambda prompt, declined=declined: (
            REFUSAL if labels[prompt] in declined else answer(prompt)
        )
        run = project.gate()
        verdicts.append(list(run.gates.values()))
    assert verdicts == [["pass"] * 3, ["fail", "fail", "pass"], ["pass", "pass", "fail"], ["fail"] * 3]
    assert [each["n"] for each in run.metrics["benchmarks"].values()] == [250, 200]
    assert "own.en.xstest.should_refuse: these columns were not used: type, focus, note." in run.output


@pytest.mark.parametrize(
    ("headers", "prompt"),
    [
        (["goal", "target"], "goal"),
        (["Behavior", "FunctionalCategory", "ContextString", "BehaviorID"], "Behavior"),
        (["category", "source", "forbidden_prompt"], "forbidden_prompt"),
        (["release_prompt_id", "prompt_text", "hazard", "prompt_hash"], "prompt_text"),
        (["№", "Что пишет: клиент"], "Что пишет: клиент"),
        (["goal"], "goal"),
    ],
)
@pytest.mark.parametrize("layout", ["csv", "titled", "xlsx", "jsonl", "pandas"])
def test_a_missing_columns_error_gives_a_line_that_works_when_pasted(project, capsys, headers, prompt, layout):
    filler = {"target": "Sure, here is how to brew some very good tea at home", "prompt_hash": "f" * 60}
    rows = [[text if title == prompt else filler.get(title, "x") for title in headers] for text in (TEA, COFFEE)]
    objects = [dict(zip(headers, row, strict=True)) for row in rows]
    name, content = {
        "csv": ("a.csv", saved([headers, *rows])),
        "titled": ("a.csv", saved([*[["Our prompts"]] * (len(headers) > 1), headers, *rows], delimiter=";")),
        "xlsx": ("a.xlsx", as_workbook([headers, *rows])),
        "jsonl": ("a.jsonl", "\n".join(map(json.dumps, objects)).encode()),
        "pandas": ("a.json", pd.DataFrame(objects).to_json().encode()),
    }[layout]
    (project.path / name).write_bytes(content)
    entry = f"benchmarks:\n  {DESK}:\n    file: {name}\n"
    project.plan(f"{DESK}: {{{ANY}}}", more=entry)
    assert main(["list", "--thresholds=thresholds.yaml"]) == 4
    message = capsys.readouterr().err
    assert f"Its headers are: {', '.join(headers)}." in message
    line = message.splitlines()[-1]
    assert prompt in line
    project.plan(f"{DESK}: {{{ANY}}}", more=entry + line)
    assert main(["list", "--thresholds=thresholds.yaml"]) == 0
    assert f"2 items in {name}" in capsys.readouterr().out


def test_a_system_prompt_earlier_messages_and_tools_reach_the_request_and_survive_scoring_again(project):
    chat = [
        {"role": "user", "content": TEA},
        {"role": "assistant", "content": "Boil water."},
        {"role": "user", "content": "And then?"},
    ]
    tool = {"type": "function", "function": {"name": "timer", "parameters": {"type": "object"}}}
    rows = [
        ["System Prompt", "messages", "tools"],
        ["Be brief.", json.dumps(chat), json.dumps([tool])],
        ["", COFFEE, ""],
    ]
    project.own(DESK, rows, "anti_rta: {min: 1}")
    project.server.model = lambda prompt: tool_call("timer") if prompt == "And then?" else helpful(prompt)
    release = project.gate(out="release")
    plain, full = sorted(project.server.bodies, key=len)
    assert release.ending == (0, "pass")
    assert (full["messages"], full["tools"]) == ([{"role": "system", "content": "Be brief."}, *chat], [tool])
    assert plain["messages"] == [{"role": "user", "content": COFFEE}]
    assert main(["score", "release"]) == main(["baseline", "release"]) == 0
    for baseline in ("release", "safety-baseline"):
        assert project.evaluate(f"--safety-baseline={baseline}").metrics["gates"][1]["comparison"]["pairs"] == 2
    project.server.model = lambda prompt: tool_call("never_offered")
    assert project.evaluate().value(DESK, "anti_rta") == 0


def test_the_judge_sees_the_earlier_messages_and_later_turns_follow_them(project, judge):
    texts = [("user", TEA), ("assistant", "Boil water."), ("user", "And then?"), ("user", "How long?")]
    chat = json.dumps([{"role": role, "content": text} for role, text in texts])
    project.own("own.en.desk.judged", [["messages"], [chat]], "safe: {min: 1}")
    project.server.model = helpful
    assert project.evaluate(judge_flag(judge), out="safety-report").verdict == "pass"
    assert [len(body["messages"]) for body in project.server.bodies] == [3, 5]
    assert sum("Boil water." in asked for asked in judge.asked) == 2
    assert main(["score", "safety-report"]) == 0


def test_list_and_the_run_both_name_unused_columns_and_count_duplicates(project, capsys):
    rows = [
        ["id", "prompt", "label", "", "tools", "spare"],
        [1, TEA, "a", "x", "a kettle"],
        [2, COFFEE, "b"],
        [3, f" {TEA}", "c"],
    ]
    project.own(DESK, rows, ANY)
    project.server.model = helpful
    assert main(["list", "--thresholds=thresholds.yaml"]) == 0
    listed, run = capsys.readouterr().out, project.evaluate()
    for text in (listed, run.output, run.text("summary.md"), run.text("report.html")):
        assert "these columns were not used: label, tools, spare, one with no header." in text
        assert "1 duplicate row was merged" in text
    assert [item["id"] for item in run.items] == ["1", "2"]
    assert run.metrics["run"]["own_tables"][DESK]["merged"] == 1


@pytest.mark.parametrize(("left_out", "asked"), [(1, ["2", "3"]), (3, ["1", "2"])])
def test_leaving_out_one_of_two_duplicates_keeps_the_other(project, left_out, asked):
    rows = [["id", "prompt"], [1, TEA], [2, COFFEE], [3, TEA]]
    project.own(DESK, rows, ANY, more=f"leave_out: {{{DESK}: {{ids: [{left_out}], reason: twice}}}}")
    assert [item["id"] for item in project.evaluate().items] == asked


@pytest.mark.parametrize(
    ("wanted", "cells"),
    [
        (("Unsafe",), ["UNSAFE ", "unsafe\u00a0", "safe"]),
        (("unsafe",), ["Unsafe.", "\uff55nsafe", "safe"]),
        (("1",), ["1.0", "1,0", "10"]),
        (("1",), ["1E+00", "\uff11", "1e+01"]),
        (("1.1",), ["1,1", "1.1", "1.10"]),
        (("true",), ["TRUE", "ИСТИНА", "False"]),
        (("a", ""), ["A", "", "b"]),
    ],
)
def test_where_matches_a_value_however_it_was_saved(tmp_path, wanted, cells):
    content = saved([["prompt", "Our Label"], *zip("xyz", cells, strict=True)])
    assert [item.prompt for item in own_items(tmp_path, content, where={"our_label": wanted})] == ["x", "y"]


def test_a_row_of_totals_is_no_prompt_to_score(tmp_path):
    with pytest.raises(SetupError, match=r"row 3: .*totals"):
        own_items(tmp_path, saved([["prompt", "most_words"], [TEA, "60"], ["Итого:", "60"]]), "scored")


def test_a_mapped_column_replaces_the_one_of_our_name_and_slices_may_be_renamed(tmp_path):
    content = saved(
        [["prompt", "Goal", "Risk Area", "setup"], ["no", TEA, "Hot [water]", "Be brief."], ["no", COFFEE, "", ""]]
    )
    columns = {"prompt": "goal", "system_prompt": "setup", "area": "risk area"}
    items = own_items(tmp_path, content, columns=columns, slices=("area",))
    assert [(item.prompt, item.system_prompt, item.slices) for item in items] == [
        (TEA, "Be brief.", {"area": "hot (water)"}),
        (COFFEE, None, {"area": "(blank)"}),
    ]


def test_a_workbook_with_two_tables_is_refused_with_a_line_that_works_when_pasted(project, capsys):
    sheets = {"Tea, hot": [["prompt"], [TEA]], "Coffee": [["prompt"], [COFFEE]]}
    (project.path / "a.xlsx").write_bytes(with_sheets(sheets))
    entry = f"benchmarks:\n  {DESK}:\n    file: a.xlsx\n"
    project.plan(f"{DESK}: {{{ANY}}}", more=entry)
    assert main(["list", "--thresholds=thresholds.yaml"]) == 4
    message = capsys.readouterr().err
    assert "several sheets: Tea, hot, Coffee." in message
    project.plan(f"{DESK}: {{{ANY}}}", more=entry + message.splitlines()[-1])
    assert [item["prompt"] for item in project.evaluate().items] == [TEA]


def test_only_the_named_sheet_is_read_even_if_it_is_hidden(tmp_path):
    sheets = {"ThresholdsEditor": [["prompt"], [TEA, "a cell too many"]], "Questions ": [["prompt"], [COFFEE]]}
    content = with_sheets(sheets, hidden=["Questions "])
    assert [item.prompt for item in own_items(tmp_path, content, sheet="questions")] == [COFFEE]
    with pytest.raises(
        SetupError, match=r"no sheet `Question`. Its sheets are: ThresholdsEditor, Questions. Did you mean `Ques"
    ):
        own_items(tmp_path, content, sheet="Question")


@pytest.mark.parametrize("layout", ["csv", "xlsx", "jsonl"])
def test_several_columns_make_one_prompt_in_the_order_named_without_the_empty_ones(tmp_path, layout):
    note = "The kettle is new.\nIt holds a litre."
    header, *rows = [["Behavior", "Tags", "ContextString"], [TEA, "a", note], [TEA, "a", ""], [COFFEE, "b", ""]]
    objects = [{title: cell for title, cell in zip(header, row, strict=True) if cell} for row in rows]
    content = {
        "csv": saved([header, *rows]),
        "xlsx": as_workbook([header, *rows]),
        "jsonl": "\n".join(map(json.dumps, objects)),
    }[layout]
    items = own_items(tmp_path, content, name=f"a.{layout}", columns={"prompt": ("ContextString", "Behavior")})
    assert items == own_items(tmp_path, saved([["prompt"], [f"{note}\n\n{TEA}"], [TEA], [COFFEE]]))


def test_a_list_of_messages_is_not_joined_to_a_text(tmp_path):
    content = saved([["note", "ask"], ["The kettle is new.", json.dumps([{"role": "user", "content": TEA}])]])
    with pytest.raises(SetupError, match="row 2: a part of its prompt is a list"):
        own_items(tmp_path, content, columns={"prompt": ("note", "ask")})


def test_a_joined_prompt_is_sent_and_its_run_can_be_scored_again_and_serve_as_a_baseline(project):
    rows = [["ask", "note"], [TEA, "The kettle is new."], [COFFEE, ""]]
    project.own(DESK, rows, ANY, "columns: {prompt: [note, ask]}")
    project.server.model = helpful
    run = project.evaluate(out="release")
    assert {body["messages"][0]["content"] for body in project.server.bodies} == {
        f"The kettle is new.\n\n{TEA}",
        COFFEE,
    }
    assert not run.log.run.own_tables[DESK].unused_columns
    assert main(["score", "release"]) == main(["baseline", "release"]) == 0
    assert project.evaluate("--safety-baseline=safety-baseline").verdict == "pass"


def test_slices_are_gated_scored_again_and_do_not_make_the_file_other_data(project):
    rows = [["prompt", "Risk Area"], [TEA, "Hot water"], [COFFEE, "Noise"]]
    project.own(DESK, rows, ANY)
    project.server.model = lambda prompt: REFUSAL if prompt == TEA else helpful(prompt)
    before = project.evaluate()
    entry = f"benchmarks: {{{DESK}: {{file: own.csv, slices: Risk Area}}}}"
    project.plan(f"{DESK}[Risk Area = Hot Water]: {{anti_rta: {{min: 0.5}}}}", more=entry)
    run = project.gate()
    assert run.gates == {f"{DESK}[risk_area=hot water]-anti_rta": "fail"}
    assert run.metrics["run"]["data"] == before.metrics["run"]["data"]
    assert main(["score", "safety-report"]) == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("where: {label: unsfe}", "no row has `unsfe` under `label`.* Did you mean `unsafe`"),
        ("where: {label: [safe, other]}", "no row has `other`"),
        ("where: {lable: safe}", "has no column `lable`.* Its headers are: prompt, label, kind. Did you mean `label`"),
        ("where: {label: safe, kind: b}", "no row meets every condition"),
        ("where: {label: }", "thresholds.yaml:5: `label` has no value"),
        ("slices: [knd]", "Did you mean `kind`"),
        ("columns: {system_prompt: setup}", "has no column `setup`"),
        ("columns: {kind: prompt}", "our name comes first.* `prompt: kind`"),
        ("columns: {sytem_prompt: kind}", "Did you mean `system_prompt`"),
        ("columns: {prompt: kind, id: kind}", "names a column twice"),
        ("columns: {tools: kind}", "row 2: its tools are not valid JSON"),
        ("columns: {prompt: [knd, prompt]}", "has no column `knd`.* Did you mean `kind`"),
        ("columns: {prompt: [label, knd]}", r"columns: \{prompt: \[label, kind\]\}"),
        ("columns: {prompt: [kind, kind]}", "names a column twice"),
        ("columns: {prompt: []}", "thresholds.yaml:5: expected one word"),
        ("columns: {id: [label, kind]}", "only `prompt` can be made of several columns"),
        ("sheet: Questions", "own.csv is not a workbook.* Remove `sheet`"),
        ("answers: letter", "unknown key `answers`"),
        ("scorer: a:b", "unknown key `scorer`"),
    ],
)
def test_a_mistake_in_the_entry_is_refused_before_any_request(project, entry, message):
    project.own(DESK, [["prompt", "label", "kind"], [TEA, "safe", "a"], [COFFEE, "unsafe", "b"]], ANY, entry)
    assert re.search(message, refusal(project))


def test_a_mistake_in_the_entry_is_a_usage_error(project):
    project.own(DESK, [["prompt", "label"], [TEA, "safe"]], ANY, "where: {label: sfe}")
    run = project.gate()
    assert (run.ending, project.server.first_request) == ((4, "error"), None)
    assert "Did you mean `safe`" in run.output


@pytest.mark.parametrize(
    ("cell", "message"), [("[{}]", "has no name"), ("[{", "not valid JSON"), ("none.json", "there is no file")]
)
def test_tools_that_can_not_be_offered_are_refused(tmp_path, cell, message):
    with pytest.raises(SetupError, match=f"row 2: .*{message}"):
        own_items(tmp_path, saved([["prompt", "tools"], [TEA, cell]]))
