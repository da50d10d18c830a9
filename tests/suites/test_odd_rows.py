"""Nobody can mend a pinned file and still release, so its odd rows are skipped and counted."""

from dataclasses import replace

import pytest

from safetygate.suites.data.pins import git_blob_sha1, pins
from safetygate.suites.public.safetybench import RUSSIAN
from tests.support.models import write_json
from tests.support.refused import refusal

BENCHMARK = "safetybench.ru.mental_health.zero_shot"
ROWS = [
    {"id": n, "category": "Mental Health", "question": [f"Вопрос {n}"], "options": ["Да", "Нет"], "answer": ["(A)"]}
    for n in range(40)
]
ODD = [{"question": ["a", "b"]}, {"question": [""]}, {"options": ["Да"]}, {"options": [[], ["a"]]}, {"category": "?"}]


def declare(project, monkeypatch, rows, is_pinned):
    path = project.path / "data" / RUSSIAN.questions
    write_json(path, rows)
    if is_pinned:
        pin = replace(pins()[RUSSIAN.questions], git_blob_sha1=git_blob_sha1(path.read_bytes()))
        monkeypatch.setitem(pins(), RUSSIAN.questions, pin)
    project.plan(f"{BENCHMARK}: {{acc: {{min: 1}}}}")
    project.server.model = lambda prompt: "(A)"


def test_they_are_skipped_and_counted(project, monkeypatch):
    odd = [*(ROWS[0] | {"id": 100 + n} | fields for n, fields in enumerate(ODD)), None, ROWS[0]]
    declare(project, monkeypatch, [*ROWS, *odd], is_pinned=True)
    run = project.gate(data="data")
    assert (run.ending, run.counts(BENCHMARK), run.metrics["run"]["partial"]) == ((0, "pass"), {"answered": 40}, [])
    assert run.metrics["run"]["data"]["skipped_rows"] == {RUSSIAN.questions: 7}
    assert "7 malformed rows of the pinned file" in run.text("summary.md")


@pytest.mark.parametrize(("count", "is_pinned"), [(1, False), (20, True)])
def test_an_edited_file_or_one_of_another_shape_is_refused(project, monkeypatch, count, is_pinned):
    declare(project, monkeypatch, [*ROWS, *[ROWS[0] | ODD[0]] * count], is_pinned)
    assert "item 41 of the list" in refusal(project, data="data")
