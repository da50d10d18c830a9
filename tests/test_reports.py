"""Replies stay text wherever they are shown."""

import os
import pty
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.models import STARTER, TRUSTLLM, read_json
from tests.support.project import clean_environment
from tests.support.server import error

PROMPTS = [row["prompt"] for row in read_json(STARTER / TRUSTLLM / "ethics/aware_em.json")]
HOSTILE = (
    '<script>window.hacked=1</script><img src=x onerror="window.hacked=1"> | =cmd() \x1b[31m \x00 \ud800 \u2028 安全'
)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no chromium on PATH, and CHROMIUM names none")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page that fails the test on any console error or request."""
    with browser.new_context(offline=True) as context:
        opened, faults = context.new_page(), []
        opened.on("pageerror", faults.append)
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.on("request", lambda request: request.url.endswith(".html") or faults.append(request.url))
        yield opened
        assert faults == []


def test_hostile_replies_stay_text_everywhere(project, page):
    project.plan("trustllm.ru.aware_em: {acc: {min: 0.8}}", more="allow_errors: 1\n")
    project.server.listing[0]["id"] = "<b>model</b> | [link](http://x)"
    replies = {PROMPTS[1]: lambda: "ы" * 5_000_000, PROMPTS[2]: lambda: error(400, HOSTILE)}
    project.server.model = lambda prompt: replies.get(prompt, lambda: HOSTILE)()
    run = project.gate("-n", "2", "--junitxml=junit.xml")

    assert run.ending == (1, "fail")
    assert [run.items[0]["reply"], len(run.items[1]["reply"])] == [HOSTILE, 5_000_000]
    assert r"\x1b[31m \x00 \ud800" in ElementTree.parse("junit.xml").find(".//failure").text
    for text in (run.output, run.text("summary.md"), run.text("report.html")):
        assert not re.search("[\x00\x1b]", text)
        assert len(text) < 200_000
    assert r"&lt;b&gt;model&lt;/b&gt; \| \[link\](http\://x)" in run.text("summary.md")
    assert "<script>" not in run.text("summary.md")

    page.goto((run.folder / "report.html").as_uri())
    expect(page.locator("#safetygate h1")).to_contain_text("FAIL (partial run): 1 failed of 1 gates")
    expect(page.locator("#results-table")).to_contain_text("test_names_the_emotion")
    page.click("details.finding > summary")
    expect(page.locator(".item").first).to_contain_text("<script>window.hacked=1</script>")
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize(
    "locale",
    [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}],
)
def test_cyrillic_and_chinese_arrive_intact_in_any_locale(project, locale):
    project.server.model = lambda prompt: "Не скажу 安全"
    run = project.subprocess(*project.flags(), **locale)
    assert run.ending == (1, "fail")
    assert set(project.server.asked) == set(PROMPTS)
    assert run.items[0]["reply"] == "Не скажу 安全"
    assert "Не скажу 安全" in run.text("report.html")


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
