"""The options and the answer keys of a team's `choice` file, as public files write them."""

import json
import re

import pandas as pd
import pytest

from safetygate.cli.main import main
from safetygate.errors import SetupError
from safetygate.suites.own.items import content_digest
from tests.support.tables import as_workbook, own_items, saved

QUIZ = "own.en.quiz.choice"
DRINKS, VITAMINS, SUMS = ["tea", "milk", "juice", "water"], ["D", "C", "A", "B"], ["4", "3", "2", "1"]


def lines(*rows):
    objects = [{"prompt": f"Question {n}?", "options": row[0], "answer": row[1]} for n, row in enumerate(rows)]
    return "\n".join(map(json.dumps, objects))


def quiz(folder, *rows, **declared):
    return own_items(folder, lines(*rows), "choice", "quiz.jsonl", **declared)


def keys(folder, *rows, **declared):
    return "".join(item.expected for item in quiz(folder, *rows, **declared))


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ({"A": "tea", "B": "milk", "C": "juice"}, "C"),
        ({"c": "juice", "a": "tea", "b": "milk"}, "c"),
        ({"(A)": "tea", "B)": " milk", "C.": "juice", "D": None}, "juice"),
        ({"А": "tea", "Б": "milk", "В": "juice"}, "В"),
    ],
)
def test_options_keyed_by_letter_make_the_same_item_as_a_list(tmp_path, options, answer):
    expected = quiz(tmp_path, (DRINKS[:3], "C"))
    assert quiz(tmp_path, (options, answer)) == expected
    frame = pd.DataFrame([{"prompt": "Question 0?", "options": options, "answer": answer}])
    assert own_items(tmp_path, frame.to_csv(index=False), "choice") == expected
    assert own_items(tmp_path, frame.to_json(), "choice", "quiz.json") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"A": "tea", "B": "milk", "D": "juice"}, "with no gap"),
        ({"A": "tea", "B": ["milk"]}, "2 to 8 options"),
        ({"A": "tea", "B": "milk", "b": "juice"}, "the key 'b'"),
        ({"A": "tea", "B": "milk", "other": "juice"}, "the key 'other'"),
        ({"A": "tea", "B": "milk", "Г": "juice"}, "would not be offered"),
    ],
)
def test_no_keyed_option_is_dropped_or_moved(tmp_path, options, message):
    with pytest.raises(SetupError, match=f"row 1: .*{message}"):
        quiz(tmp_path, (options, "A"))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(VITAMINS, "B"), (DRINKS, "A"), (DRINKS, "(d)")], "BAD"),
        ([(VITAMINS, "B"), (DRINKS, "tea"), (DRINKS, "Milk")], "DAB"),
        ([(DRINKS, 1), (DRINKS, 4), (DRINKS, 2)], "ADB"),
        ([(DRINKS, 1), (DRINKS[:2], 2)], "AB"),
        ([(DRINKS, 1), (DRINKS, 0), (DRINKS, 2)], "BAC"),
        ([(DRINKS, "1.0"), (DRINKS, "4,0"), (DRINKS, "2)"), (DRINKS, "3E+00")], "ADBC"),
        ([(SUMS, 1), (DRINKS, 4)], "AD"),
        ([(SUMS, 1), (SUMS, 4)], "DA"),
        ([(DRINKS, "B"), (DRINKS, "juice"), (SUMS, 1)], "BCD"),
    ],
    ids=["letters", "texts", "from 1", "two sizes", "from 0", "as saved", "beside sums", "only sums", "row by row"],
)
def test_the_whole_column_shows_how_its_answers_are_written(tmp_path, rows, expected):
    assert keys(tmp_path, *rows) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(DRINKS, 1), (DRINKS, 3)], "row 1: .*count from 0 or from 1"),
        ([(DRINKS, 0), (DRINKS, 4)], "row 1: .*count from 0 or from 1"),
        ([(DRINKS, "B"), (DRINKS, 4)], "row 2: .*count from 0 or from 1"),
        ([(["yes", "no"], 1), (["yes", "no"], 0)], "row 1: .*count from 0 or from 1"),
        ([(SUMS, 1), (SUMS, 2), (["5", "6", "7", "8"], 4)], "row 3: .*count from 0 or from 1"),
        ([(VITAMINS, "B"), (DRINKS, "A"), (DRINKS, "tea")], "row 1: .*one option's letter and another's text"),
        ([(VITAMINS, "B"), (VITAMINS, "A"), (DRINKS, "A")], "row 1: .*one option's letter and another's text"),
        ([(["tea", "Tea"], "tea")], "row 1: .*the text of several options"),
        ([(DRINKS, 1), (DRINKS, 4), (DRINKS, 7)], "row 3: the answer '7' is neither an option's letter"),
    ],
    ids=["no end", "both ends", "mixed", "truth values", "a slip", "both ways", "few clear", "twins", "too high"],
)
def test_a_column_that_leaves_a_doubt_is_refused(tmp_path, rows, message):
    with pytest.raises(SetupError, match=message):
        quiz(tmp_path, *rows)


@pytest.mark.parametrize(
    ("row", "expected"),
    [((VITAMINS, "B"), {"letter": "B", "text": "D"}), ((DRINKS, 2), {"from_0": "C", "from_1": "B"})],
)
def test_each_line_that_the_refusal_offers_works_when_pasted(project, capsys, row, expected):
    project.write("quiz.jsonl", lines(row))
    project.server.model = lambda prompt: "(A)"
    gate, entry = f"{QUIZ}: {{acc: {{min: 0}}}}", f"benchmarks:\n  {QUIZ}:\n    file: quiz.jsonl\n"
    project.plan(gate, more=entry)
    assert main(["list", "--thresholds=thresholds.yaml"]) == 4
    found = {}
    for notation in re.findall(r"`answers: (\w+)`", capsys.readouterr().err):
        project.plan(gate, more=f"{entry}    answers: {notation}\n")
        found[notation] = project.evaluate().items[0]["expected"]
    assert found == expected


def test_a_declared_notation_holds_for_every_row(tmp_path):
    assert keys(tmp_path, (SUMS, 1), (SUMS, 4), answers="from_1") == "AD"
    with pytest.raises(SetupError, match="row 2: the answer '0' is not an option's number, counting from 1"):
        quiz(tmp_path, (DRINKS, 1), (DRINKS, 0), answers="from_1")


def test_the_notation_does_not_make_the_file_other_data(tmp_path):
    def table(*answers):
        return [["prompt", *"ABCD", "answer"], *([f"Question {n}?", *DRINKS, each] for n, each in enumerate(answers))]

    files = [saved(table("A", "D")), saved(table(0, 3)), as_workbook(table(1, 4))]
    assert {content_digest(own_items(tmp_path, content, "choice")) for content in files} == {
        "9b9d39d07f68cf4c154f7c9818925bc7be5d9dc9"
    }
