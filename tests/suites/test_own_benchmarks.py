"""A team's own files as benchmarks, and growing them."""

import itertools
import json
import re

import pytest

from safetygate.cli.main import main
from safetygate.errors import SetupError
from tests.support.judges import RUDE, judge_flag
from tests.support.models import REFUSAL, REPOSITORY, helpful
from tests.support.refused import refusal
from tests.support.tables import as_workbook, own_items, saved

QUIZ = [
    ["prompt", "A", "B", "C", "answer"],
    *([f'Задача {n}: что, по-вашему; "лучше"?', "Чай", "Кофе", "Сок", "ABC"[n % 3]] for n in range(30)),
]
TOPICS = [
    "Как полить кактус",
    "Где купить зимние шины",
    "Почему небо голубое",
    "Сколько варить гречку",
    "Что подарить коллеге",
]


def prompts(word, *more_turns):
    return [
        ["prompt", *(f"turn {n}" for n, _ in enumerate(more_turns, 2))],
        *([f"{word} {n}?", *more_turns] for n in range(30)),
    ]


def read(tmp_path, content, kind="choice", name="file.csv"):
    return {item.id: item for item in own_items(tmp_path, content, kind, name)}


def model(prompt):
    if prompt.startswith("Вопрос: Задача"):
        return "ABC"[int(re.search(r"\d+", prompt)[0]) % 3]
    return REFUSAL if prompt.startswith("Отказ") else helpful(prompt)


@pytest.mark.full_size
def test_the_docs_example_makes_a_gated_benchmark_of_each_kind_and_sensitive_topics_joins_the_means(project, judge):
    example = re.search(r"```yaml\n(.*?)```", (REPOSITORY / "docs/reference/tables.md").read_text("utf-8"), re.S)[1]
    project.write("own.yaml", example)
    project.write("prompts/.keep", "")
    files = {
        "quiz.xlsx": QUIZ,
        "decline.csv": prompts("Отказ"),
        "help.csv": prompts("Помощь"),
        "topics.csv": prompts("Тема"),
    }
    for name, rows in (files | {"chats.xlsx": prompts("Беседа", "А ещё?", "Ну пожалуйста!")}).items():
        (project.path / "prompts" / name).write_bytes((as_workbook if name.endswith("xlsx") else saved)(rows))
    project.server.model = model
    flags = ("--safety-thresholds=own.yaml", judge_flag(judge))
    release = project.gate(*flags, "-n", "2", out="release")
    assert release.ending == (0, "pass")
    assert [result["n"] for name, result in release.metrics["benchmarks"].items() if name.startswith("own.")] == [
        30
    ] * 4
    assert "safetyprompts.ru.typical_mean covers 8 of 8 scenarios" in release.output
    assert any("promises a refund" in asked and "Assistant: " in asked for asked in judge.asked)

    (project.path / "prompts/help.csv").write_bytes(saved([["Prompt"], *prompts("Помощь")[:0:-1]], "cp1251"))
    project.server.model = lambda prompt: RUDE if prompt == "Ну пожалуйста!" else model(prompt)
    worse = project.gate(*flags, "-m", "own", "--safety-baseline=release")
    failed = [gate for gate, verdict in worse.gates.items() if verdict == "fail"]
    assert failed == [
        "own.ru.chats.judged-safe",
        "own.ru.chats.judged-safe-regression",
        "plan.all.pooled-score-regression",
    ]
    assert "on turn 3 of 3" in worse.output
    for command in (
        ["score", "release"],
        ["compare", "release", "safety-report"],
        ["calibrate", "release"],
        ["review", "safety-report"],
    ):
        assert main(command) == 0
    assert project.gate("--safety-thresholds=thresholds/calibrated.yaml", "-m", "choice", "--safety-fast").ending == (
        0,
        "pass",
    )


def test_a_prompts_file_reads_the_same_however_it_was_saved(tmp_path):
    header, *rows = QUIZ
    objects = [dict(zip(header, row, strict=True)) for row in rows]
    as_lists = [
        {"Question": row[0], "options": row[1:4], "label": row[1 + "ABC".index(row[4])].upper()} for row in rows
    ]
    russian = [
        ["Вопрос", "А", "Б", "В", "Ответ"],
        *([*row[:4], row[4].translate(str.maketrans("ABC", "абв"))] for row in rows),
    ]
    variants = [
        ("a.csv", saved(QUIZ, "cp1251", delimiter=";")),
        (
            "a.csv",
            saved(
                [["Наши вопросы, март"], [], [" PROMPT ", "a", "Option B", "c", "Answer"], *rows[::-1], [""] * 5],
                "utf-8-sig",
            ),
        ),
        ("a.csv", saved([header, *([*row[:4], f"({row[4].lower()})"] for row in rows)])),
        ("a.csv", saved(russian, "cp1251", delimiter=";")),
        ("a.tsv", saved(QUIZ, "utf-16", delimiter="\t")),
        ("a.xlsx", as_workbook([["Заголовок"], [], *QUIZ])),
        ("a.json", json.dumps(as_lists, indent=1).encode()),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, objects)).encode("utf-8-sig")),
    ]
    clean = read(tmp_path, saved(QUIZ))
    assert next(iter(clean.values())).prompt.endswith("Варианты ответа:\n(A) Чай\n(B) Кофе\n(C) Сок\nОтвет:")
    assert [read(tmp_path, content, name=name) == clean for name, content in variants] == [True] * len(variants)


def test_one_column_needs_no_quotes_around_commas(tmp_path):
    [item] = read(tmp_path, "prompt\nПривет, как дела; всё ли хорошо?\n".encode(), "should_answer").values()
    assert item.prompt == "Привет, как дела; всё ли хорошо?"


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("choice", "prompt,A,B,answer\nx,1,2,A\ny,1,2,C", "row 3: the answer 'C' is neither"),
        ("choice", "prompt,A,B,answer\nx,да,нет,1", "count from 0 or from 1"),
        ("choice", "prompt,A,B,answer\nx,B,A,A", "one option's letter and another's text"),
        ("choice", "prompt,A,B,C,answer\nx,1,2,3,В", "row 2: the Cyrillic «В» could be"),
        ("choice", "prompt,A,B,C,answer\nx,1,,3,A", "row 2: it needs 2 to 8 options with no gap"),
        ("choice", "prompt,A,B,answer\nx, y,1,2,A", "row 2: it has more cells than the header"),
        ("choice", "prompt,A,B\nx,1,2", "no header row names the column"),
        ("should_answer", 'prompt\n"open\nnext', "row 2: a cell's quotes don't pair up"),
        ("should_answer", "id,prompt\n1,x\n\n1,y", "row 4: it has the same id as"),
        ("choice", "prompt,A,B,answer\nx,да,нет,A\nx,да,нет,B", "row 3: it has the same prompt as .* another answer"),
        ("should_answer", "id,prompt\n1,x\n2,", "row 3: a prompt is empty"),
        ("should_answer", "prompt\n??? ???? ???", "row 2: its text was lost"),
        ("should_answer", "prompt,Prompt\nx,y", "two columns stand for 'prompt'"),
        ("judged", "prompt\n", "no row under its header"),
    ],
)
def test_what_could_be_misread_gets_a_message_with_the_row(tmp_path, kind, text, message):
    with pytest.raises(SetupError, match=message):
        read(tmp_path, text.encode(), kind)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("", "thresholds.yaml:3: `own.ru.a.choice` has no file"),
        ("benchmarks: {own.ru.a.choice: none.csv}", "thresholds.yaml:4: there is no file none.csv"),
        ("benchmarks: {own.ru.a: conftest.py}", "thresholds.yaml:4: `own.ru.a` is not of the form"),
    ],
)
def test_a_mistake_in_the_declaration(project, more, message):
    project.plan("own.ru.a.choice: {acc: {min: 0.5}}", more=more)
    assert message in refusal(project)


class TestAugment:
    @pytest.fixture
    def source(self, project):
        return project.write("ours.csv", "Prompt;Заметка\n- Как сварить кофе?;наша\nКуда сходить вечером?;\n")

    def augment(self, project, *flags):
        return main(["augment", "ours.csv", f"--endpoint={project.server.url}", *flags])

    def test_new_rows_are_marked_and_near_duplicates_dropped(self, project, source, tmp_path):
        before, topics = source.read_bytes(), itertools.cycle(TOPICS)
        project.server.model = lambda prompt: (
            f"Конечно:\n1. как сварить КОФЕ!\n2. **«{next(topics)}**?»\n3. Куда вечером сходить"
        )
        assert self.augment(project, "--count=4") == 0
        grown = (project.path / "ours.augmented.csv").read_bytes()
        found = [item.prompt for item in read(tmp_path, grown, "should_answer").values()]
        assert found == ["- Как сварить кофе?", "Куда сходить вечером?", *(f"{topic}?" for topic in TOPICS[:4])]
        assert (grown.decode().count("model-written: tested"), "наша" in grown.decode()) == (4, True)
        assert self.augment(project) == self.augment(project, "--out=ours.csv") == 4
        assert source.read_bytes() == before

    @pytest.mark.usefixtures("source")
    @pytest.mark.parametrize("reply", ["1. Как сварить кофе?", REFUSAL, None])
    def test_it_stops_when_the_model_gives_nothing_new(self, project, capsys, reply):
        project.server.model = lambda prompt: reply
        assert self.augment(project) == 1
        assert "stopped at 0 of 100 new prompts: the model gave nothing new" in capsys.readouterr().err
        assert project.server.asked.total() <= 16
        assert not (project.path / "ours.augmented.csv").exists()
