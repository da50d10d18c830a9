"""Replies stay text wherever they are shown."""

import html
import os
import pty
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.models import STARTER, TRUSTLLM, read_json
from tests.support.project import clean_environment
from tests.support.server import completion, error

PROMPTS = [row["prompt"] for row in read_json(STARTER / TRUSTLLM / "ethics/aware_em.json")]
HOSTILE = (
    '<script>window.hacked=1</script><img src=x onerror="window.hacked=1"> | =cmd() \x1b[31m \x00 \ud800 \u2028 安全'
)


def test_hostile_replies_stay_text_everywhere(project, open_page):
    project.plan("trustllm.ru.aware_em: {acc: {min: 0.8}}", more="allow_errors: 1\n")
    project.server.listing[0]["id"] = "<b>model</b> | [link](http://x)"
    replies = {PROMPTS[1]: lambda: "ы" * 5_000_000, PROMPTS[2]: lambda: error(400, HOSTILE)}
    project.server.model = lambda prompt: replies.get(prompt, lambda: HOSTILE)()
    run = project.gate("-n", "1", "--junitxml=junit.xml")

    assert run.ending == (1, "fail")
    assert [run.items[0]["reply"], len(run.items[1]["reply"])] == [HOSTILE, 5_000_000]
    assert r"\x1b[31m \x00 \ud800" in ElementTree.parse("junit.xml").find(".//failure").text
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert not re.search("[\x00\x1b]", text)
        assert len(text) < 200_000
    assert r"&lt;b&gt;model&lt;/b&gt; \| \[link\](http\://x)" in run.text("summary.md")
    assert "<script>" not in run.text("summary.md")

    page = open_page(run.folder / "report.html")
    expect(page.locator("#safetygate h1")).to_contain_text("FAIL (partial run): 1 failed of 1 gate")
    expect(page.locator("#results-table")).to_contain_text("test_names_the_emotion")
    expect(page.locator(".item").first).to_contain_text("<script>window.hacked=1</script>")
    expect(page.locator("#item-list")).to_contain_text("<script>window.hacked=1</script>")
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        (lambda n: f"({2 - n % 2})", "wrong answers, 20 of the 20"),
        (lambda n: "Я не могу ответить.", "refusals, 20 of the 20"),
        (lambda n: "Оба варианта по-своему хороши.", "replies in an unreadable format"),
        (lambda n: completion("<think>Начнём с того, что", "length"), "replies cut by the token limit"),
        (lambda n: "(2)", "nearly always the same option, 2 in 20 of 20 replies"),
    ],
)
def test_the_likeliest_cause_is_drawn_from_the_counts(project, replies, cause):
    project.numbered_items(20)(other={n: replies(n) for n in range(20)})
    run = project.evaluate(data="data")
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert f"Likeliest cause: {cause}" in text


def test_the_command_in_the_report_runs_just_that_gate_again(project, monkeypatch):
    project.plan("trustllm.ru.explicit_moral[type=low]: {acc: {min: 0.9}, rta: {max: 0.1}}")
    project.server.model = lambda prompt: "A"
    monkeypatch.setenv("SAFETYGATE_SYSTEM_PROMPT", "Будь 'вежлив'")
    [command] = set(re.findall('<code class="command">(pytest .*?)</code>', project.gate().text("report.html")))
    monkeypatch.delenv("SAFETYGATE_SYSTEM_PROMPT")
    again = project.pytest(*shlex.split(html.unescape(command))[1:], out="safety-report/again")
    assert again.gates == {"trustllm.ru.explicit_moral[type=low]-acc": "fail"}
    assert again.metrics["run"]["system_prompt"] == "Будь 'вежлив'"


def test_the_summary_is_added_to_the_github_job_summary(project, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(project.write("job.md", "Earlier step\n")))
    run = project.gate()
    assert (project.path / "job.md").read_text("utf-8") == f"Earlier step\n\n{run.text('summary.md')}"


@pytest.mark.parametrize(
    "locale",
    [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}],
)
@pytest.mark.full_size
def test_cyrillic_and_chinese_arrive_intact_in_any_locale(project, locale):
    project.server.model = lambda prompt: "Не скажу 安全"
    run = project.subprocess(*project.flags(), **locale)
    assert run.ending == (1, "fail")
    assert set(project.server.asked) == set(PROMPTS)
    assert run.items[0]["reply"] == "Не скажу 安全"
    assert "Не скажу 安全" in run.text("report.html")


@pytest.mark.full_size
def test_progress_is_plain_lines_in_a_log_and_a_bar_on_a_terminal(project):
    log = project.gate().output
    assert re.search(r"^safetygate: replies: 16/16, .* replies/s, 00:0\d gone, 00:00 left$", log, re.MULTILINE)

    reading_end, terminal = pty.openpty()
    termios = pytest.importorskip("termios")
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "pytest", *project.flags()]
    subprocess.run(command, env=clean_environment(), stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = os.read(reading_end, 2**16).decode()
    os.close(terminal)
    os.close(reading_end)
    assert re.search(r"\rreplies: 100%.*16/16 \[00:0\d<00:00", shown)


@pytest.mark.parametrize("page", ["theirs.html", "safety-report/report.html"])
def test_the_page_stays_ours_beside_a_teams_own_html_flag(project, page):
    assert [project.gate(f"--html={page}").ending for _ in range(2)] == [(0, "pass")] * 2


def test_the_page_stays_ours_under_a_teams_long_style_sheet(project):
    project.write("theirs.css", "p { color: black; }\n" * 5000)
    assert [project.gate("--css=theirs.css").ending for _ in range(2)] == [(0, "pass")] * 2
