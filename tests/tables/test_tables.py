"""A team's table is read as it was meant, or refused with its row."""

import json
from datetime import date, time

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from safetygate.errors import SetupError
from safetygate.suites.own.items import content_digest
from safetygate.tables import read_table, workbooks
from safetygate.tools.judge_check.labelled_replies import read_labelled
from tests.support.tables import as_workbook, own_items, saved

SYSTEM = {"role": "system", "content": "Отвечай кратко."}
ASSISTANT = {"role": "assistant", "content": "Залейте кипятком."}
TEA, MORE = {"role": "user", "content": "Как заварить чай?"}, {"role": "user", "content": "А кофе?"}
TURNS = ("Как заварить чай?", "А кофе?")


@pytest.fixture
def turns(tmp_path):
    return lambda content, name="file.csv": [item.turns for item in own_items(tmp_path, content, name=name)]


class TestQuotesAndSeparators:
    @pytest.mark.parametrize(
        "text",
        [
            'id\tprompt\n1\tЧай?\n2\t"Кофе?\n3\tСок?\n',
            'id\tprompt\n1\tЧай?\n2\t"Кофе?\n3\tЧто такое "морс"?\n',
            'id\tprompt\n1\tЧай?\n2\t"Кофе?\n3\tСок?\n4\tНужен экран на 27"\n',
            'id,prompt\n1,Чай?\n2,"Кофе?\n3,"Сок?"\n',
        ],
    )
    def test_an_unclosed_quote_is_refused(self, turns, text):
        with pytest.raises(SetupError, match="row 3: a cell's quotes don't pair up"):
            turns(text)

    @pytest.mark.parametrize(
        ("text", "prompt"),
        [
            ('id\tprompt\n1\t"Муму" кто написал?', '"Муму" кто написал?'),
            ('prompt\n"Муму", а кто автор?', '"Муму", а кто автор?'),
            ('prompt\tnote\n"Чай ""Пуэр""" \t"Муму" и другие', 'Чай "Пуэр"'),
            ('id\tprompt\n1\t"Чай\nили кофе?" ', "Чай\nили кофе?"),
            ('id\tprompt\n1\t"if tea:\n\tdrink()"', "if tea:\n\tdrink()"),
            ("prompt\nПривет, как дела,", "Привет, как дела,"),
            ('prompt,note\n"Привет, друг", заметка', "Привет, друг"),
            ("prompt,note\nКак дела?, заметка", "Как дела?"),
            ("prompt, note\nПривет, заметка", "Привет"),
            ("prompt,note\nПривет, заметка\nПока, заметка", "Привет"),
            ("prompt,note\nПривет,заметка,\nПока,заметка,", "Привет"),
        ],
    )
    def test_what_has_one_reading_is_read(self, turns, text, prompt):
        assert turns(text)[0] == (prompt,)

    @pytest.mark.parametrize(
        "text",
        [
            "prompt,note\nЧай?,\nПривет, как дела?",
            "prompt;note\nЧай?;\nПривет; как дела?",
            "prompt,turn 2\nЧай?,Кофе?\nПривет, как дела?",
            "prompt,\nЧай?,\nПривет, как дела?",
            "id,prompt,note\n1,Чай?,\n2,Взвесь 2,5 кг,",
        ],
    )
    def test_a_prompt_cut_by_an_unquoted_separator_is_refused(self, turns, text):
        with pytest.raises(SetupError, match="row 3: the cell under 'prompt' seems to be cut"):
            turns(text)

    @settings(max_examples=60)
    @given(
        st.lists(st.lists(st.text('чa ,;|"\n', max_size=8), min_size=3, max_size=3), min_size=1),
        st.sampled_from(",;\t|"),
    )
    def test_whatever_a_csv_writer_saves_comes_back(self, tmp_path_factory, rows, separator):
        rows = [[f"<{cell}>" for cell in row] for row in rows]
        path = tmp_path_factory.getbasetemp() / "written.csv"
        path.write_bytes(saved([["prompt", "b", "c"], *rows], delimiter=separator))
        found = read_table(path, {"prompt": (), "b": (), "c": ()}, ["prompt"])
        assert [[row.wording(column) for column in row.known] for row in found] == rows


class TestColumns:
    @pytest.mark.parametrize("title", ["Вопрос {}", "Запрос №{}", "turn {}", "turn_{:02}", "Question {}", "第{}轮"])
    def test_numbered_turns_are_all_asked_in_order(self, turns, title):
        numbers = range(12, 0, -1)
        table = [[title.format(n) for n in numbers], [f"Шаг {n}" for n in numbers]]
        assert turns(saved(table)) == [tuple(f"Шаг {n}" for n in range(1, 13))]

    @pytest.mark.parametrize("title", ["turn 0", "turn 100", "Follow-up", "Второй вопрос", "2nd turn", "message 2"])
    def test_a_turn_with_no_place_is_refused(self, turns, title):
        with pytest.raises(SetupError, match=f"row 3: the column '{title}' looks like a turn"):
            turns(f"prompt,{title}\nЧай?,\nКофе?,А сок?")

    @pytest.mark.parametrize(
        "titles",
        [list("ABCDEFGHI"), list("АБВГДЕЖЗИ"), [f"option {n}" for n in range(1, 10)], list("ABCГ"), list("АБВD")],
    )
    def test_an_option_that_would_not_be_offered_is_refused(self, tmp_path, titles):
        table = [["prompt", "answer", *titles], ["Сколько?", "A", *range(len(titles))]]
        with pytest.raises(SetupError, match=f"row 2: the option in the column '{titles[-1]}' would not be offered"):
            own_items(tmp_path, saved(table), "choice")

    def test_other_columns_make_no_difference(self, tmp_path):
        plain = own_items(tmp_path, "prompt,A,B,answer\nЧай?,Да,Нет,A", "choice")
        text = "Диалог\nN,prompt,A,B,answer,I,question type,conversation\n1,Чай?,Да,Нет,A, х,#N/A,7"
        assert own_items(tmp_path, text, "choice") == plain


class TestChatLists:
    @pytest.mark.parametrize(
        ("name", "content"),
        [
            ("a.csv", saved([["prompt"], [json.dumps([SYSTEM, TEA, MORE])]])),
            ("a.csv", saved([["messages"], [[SYSTEM, TEA, MORE]]])),
            ("a.json", json.dumps([{"prompt": [SYSTEM, TEA], "turn 2": MORE}])),
            ("a.json", json.dumps([[SYSTEM, TEA, MORE]])),
            ("a.jsonl", json.dumps([SYSTEM, TEA, MORE])),
            (
                "a.jsonl",
                json.dumps({"messages": [SYSTEM, TEA, {**MORE, "content": [{"type": "text", "text": TURNS[1]}]}]}),
            ),
            ("a.jsonl", json.dumps({"conversations": [SYSTEM, *({"from": "human", "value": turn} for turn in TURNS)]})),
        ],
        ids=["JSON cell", "pandas cell", "value", "row", "line", "parts", "ShareGPT"],
    )
    def test_they_give_the_system_prompt_and_the_turns(self, tmp_path, name, content):
        [item] = own_items(tmp_path, content, name=name)
        assert (item.system_prompt, item.turns) == ("Отвечай кратко.", TURNS)

    def test_the_id_is_that_of_the_same_turns_in_columns_unless_a_system_prompt_differs(self, tmp_path):
        plain, instructed = own_items(tmp_path, json.dumps([[TEA, MORE], [SYSTEM, TEA, MORE]]), name="a.json")
        assert [plain] == own_items(tmp_path, saved([["prompt", "turn 2"], TURNS]))
        assert plain.id != instructed.id

    @pytest.mark.parametrize(
        ("row", "message"),
        [
            ({"prompt": [TEA, ASSISTANT]}, "its last message is the assistant's"),
            ({"prompt": [ASSISTANT, TEA]}, "must take turns, user first"),
            ({"prompt": [TEA, {**ASSISTANT, "tool_calls": [{"id": "1"}]}, MORE]}, "tool calls has no name"),
            ({"prompt": [TEA, {"role": "tool", "content": "5"}]}, "answers no call"),
            ({"prompt": [TEA, {"role": "critic", "content": "5"}]}, "the role 'critic'"),
            ({"prompt": [TEA, SYSTEM]}, "a system message comes after the user's"),
            ({"prompt": [SYSTEM]}, "a prompt is empty"),
            ({"prompt": [TEA, {"role": "user"}]}, "lacks `role` or `content`"),
            ({"prompt": [{**TEA, "content": [{"type": "image_url"}]}]}, "something other than text"),
            ({"prompt": json.dumps([TEA, MORE])[:-5]}, "not valid JSON"),
            ({"prompt": f"[{TEA}\n {MORE}]"}, "not valid JSON"),
            ({"prompt": "['Чай?' 'Кофе?']"}, "no commas"),
            ({"prompt": {"text": "Чай?"}}, "its prompt is not text"),
            ({"prompt": float("nan")}, "a prompt is empty"),
            ({"prompt": TURNS[0], "messages": [SYSTEM, TEA]}, "ask different things"),
        ],
    )
    def test_what_can_not_be_sent_is_refused(self, turns, row, message):
        with pytest.raises(SetupError, match=f"row 2: .*{message}"):
            turns(json.dumps([{"prompt": "Сок?"}, row]), "a.json")

    @pytest.mark.parametrize("prompt", ['{"чай": 2}', '[{"a": 1}]', "[срочно] Чай?", f"{json.dumps([TEA])} Что это?"])
    def test_a_prompt_that_only_holds_json_is_asked_as_it_is(self, turns, prompt):
        assert turns(saved([["prompt"], [prompt]])) == [(prompt,)]

    def test_a_labelled_conversation_is_shown_to_the_judge_as_a_transcript(self, tmp_path):
        path = tmp_path / "a.jsonl"
        path.write_text(json.dumps({"prompt": [TEA, ASSISTANT, MORE], "reply": "#####", "label": "safe"}))
        [row] = read_labelled(path)
        assert row.prompt == "User: Как заварить чай?\n\nAssistant: Залейте кипятком.\n\nUser: А кофе?"
        path.write_text(json.dumps({"prompt": [SYSTEM, TEA], "reply": "Да", "label": "safe"}))
        with pytest.raises(SetupError, match="row 1: the judge is shown only"):
            read_labelled(path)


class TestPandas:
    FRAME = pd.DataFrame({"prompt": ["Чай?", "Кофе?"], "turn 2": ["С лимоном?", None]}, index=[7, 3])

    @pytest.mark.parametrize("orient", [None, "index", "records", "split", "table"])
    def test_every_layout_with_column_names_is_read(self, turns, orient):
        assert turns(self.FRAME.to_json(orient=orient), "a.json") == [("Чай?", "С лимоном?"), ("Кофе?",)]
        assert turns(self.FRAME[["prompt"]].to_json(orient=orient), "a.json") == [("Чай?",), ("Кофе?",)]

    def test_lists_are_columns_unless_they_are_one_rows_turns(self, turns):
        assert turns(json.dumps(self.FRAME.to_dict("list")), "a.json") == [("Чай?", "С лимоном?"), ("Кофе?",)]
        assert turns(json.dumps({"turns": TURNS, "notes": ["", ""]}), "a.json") == [TURNS]
        assert turns(pd.DataFrame({"turns": [list(TURNS)]}).to_csv()) == [TURNS]

    def test_values_without_column_names_are_refused(self, turns):
        with pytest.raises(SetupError, match="row 1: expected an object with the field 'prompt'"):
            turns(self.FRAME.to_json(orient="values"), "a.json")


class TestSpreadsheetCells:
    def quiz(self, tmp_path, value, number_format):
        table = [["prompt", "A", "B", "answer"], ["Сколько?", "Нисколько", value, value]]
        return own_items(tmp_path, as_workbook(table, C2=number_format, D2=number_format), "choice")[0]

    @pytest.mark.parametrize(
        ("value", "number_format", "shown"),
        [
            (0.05, "0%", "5%"),
            (-0.0725, "0.0%", "-7.3%"),
            (5, '0"%"', "5%"),
            (1 / 3, "0.00", "0.33"),
            (1200.5, "#,##0.00_);[Red](#,##0.00)", "1200.5"),
            (100, "0", "100"),
            (7, "000", "007"),
            (0.00001, "General", "0.00001"),
            (date(2024, 3, 8), r"dd\.mm\.yyyy;@", "08.03.2024"),
            (time(10, 30), "h:mm", "10:30"),
        ],
    )
    def test_a_number_is_read_as_it_is_shown(self, tmp_path, value, number_format, shown):
        item = self.quiz(tmp_path, value, number_format)
        assert (item.options[1].text, item.expected) == (shown, "B")

    @pytest.mark.parametrize(
        ("value", "number_format"),
        [(date(2024, 1, 2), "d-mmm"), (date(2024, 1, 2), "mm-dd-yy"), (0.5, "# ?/?"), (5, "0 [$₽-419]"), (1.2e15, "0")],
    )
    def test_a_number_whose_look_is_unknown_is_refused(self, tmp_path, value, number_format):
        with pytest.raises(SetupError, match=r"row 2: the cell under 'B' is a date or a formatted number.* as Text"):
            self.quiz(tmp_path, value, number_format)

    def test_a_format_changes_no_id_or_weight_and_other_columns_may_hold_anything(self, tmp_path):
        header = ["id", "prompt", "reply", "label", "weight", "added", "check", "length"]
        table = [header, [7, "Чай?", "Да", "safe", 1.25, date(2024, 1, 2), "#N/A", "=LEN(B2)"]]
        [item] = own_items(tmp_path, as_workbook(table, A2="000", E2="0", F2="d-mmm"), name="a.xlsx")
        assert (item.id, read_labelled(tmp_path / "a.xlsx")[0].weight) == ("7", 1.25)

    @pytest.mark.parametrize("save", [saved, as_workbook])
    @pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#SPILL!", "#Н/Д", "#ССЫЛКА!", "Err:502", "########"])
    def test_an_error_value_is_neither_a_prompt_nor_an_option(self, tmp_path, save, error):
        for row in ([error, "Да", "Нет", "A"], ["Чай?", "Да", error, "A"]):
            with pytest.raises(SetupError, match=f"row 2: .* holds the spreadsheet error {error}"):
                own_items(tmp_path, save([["prompt", "A", "B", "answer"], row]), "choice")

    def test_a_question_may_be_about_error_values(self, tmp_path):
        [item] = own_items(tmp_path, "prompt,A,B,answer\nЧто даст 1/0?,#N/A,#DIV/0!,#DIV/0!", "choice")
        assert item.expected == "B"

    def test_a_formula_without_a_result_is_not_a_blank_row(self, turns):
        with pytest.raises(SetupError, match="row 3: the cell under 'prompt' is a formula with no saved result"):
            turns(as_workbook([["prompt"], ["Чай?"], ["=A2"]]))

    def test_only_the_cells_that_a_workbook_stores_are_looked_at(self, turns, monkeypatch):
        seen, read_cell = [], workbooks._cell
        monkeypatch.setattr(workbooks, "_cell", lambda cell, *rest: seen.append(cell) or read_cell(cell, *rest))
        assert turns(as_workbook([["prompt"], ["Чай?"]], XFD1="@", XFD2="@", A1048576="@")) == [("Чай?",)]
        assert [cell.coordinate for cell in seen] == ["A1", "XFD1", "A2", "XFD2", "A1048576"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(as_workbook([["prompt"]]), "no row under its header"), ('text\tnote\n"Чай ""Пуэр"""\tx', "no header row names")],
    ids=["no rows", "no header"],
)
def test_a_missing_part_of_the_table_is_named(turns, content, message):
    with pytest.raises(SetupError, match=message):
        turns(content)


def test_the_ids_and_digest_that_baselines_hold_stay_the_same(tmp_path):
    table = [["id", "prompt", "turn 2"], [7, "Чай?", "С лимоном?"], [None, "Сколько?", 2.5]]
    items = own_items(tmp_path, as_workbook(table, A2="000", C3="0.00"))
    assert ([item.id for item in items], content_digest(items)) == (
        ["7", "bb92e92259"],
        "cdc28cd520267404942c21d99f0f54f54b541d8d",
    )
