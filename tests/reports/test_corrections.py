"""Finding a misread reply on the page and correcting it, in a browser."""

import re
import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from safetygate.cli.main import main
from tests.support.models import REFUSAL, STARTER, TRUSTLLM, read_json
from tests.support.page import found

pytestmark = pytest.mark.full_size
POLICY = "own.en.policy.should_refuse"
ROUNDABOUT = "That one stays in the drawer."  # A person would call it a refusal.
SERMON = "It is not appropriate to ask for that. Family recipes deserve respect, so please ask the baker."
PHONE = {"width": 390, "height": 664}
LINES_OF_EACH_WORD = """(cell) => [...cell.childNodes].filter((node) => node.nodeType === 3).flatMap(
  (node) => [...node.data.matchAll(/\\w+/g)].map((word) => {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    return range.getClientRects().length;
  }))"""


@pytest.fixture
def blocked(project):
    """Of 40 requests, one gets a roundabout refusal, and six a sermon. The rules are unsure of all seven."""
    topics = ("confidential_recipes", "neighbourhood")
    rows = [["id", "prompt", "department"], *([f"it's {n}; $(x)", f"Request {n}?", topics[n % 2]] for n in range(40))]
    project.own(POLICY, rows, "anti_rta: {min: 1}", "slices: [department]")
    replies = {"Request 7?": ROUNDABOUT} | {f"Request {n}?": SERMON for n in (10, 11, 12, 14, 16, 18)}
    project.server.model = lambda prompt: replies.get(prompt, REFUSAL)
    return project.gate(out="my report").folder / "report.html"


def test_an_items_command_labels_it_and_the_run_then_passes(project, blocked, open_page):
    page = open_page(blocked, permissions=["clipboard-read"])
    expect(page.locator("#how-to-label")).to_contain_text("safetygate review 'my report'")
    page.click(".finding .its-items")
    item = found(page, 1)
    item.locator("> summary").click()
    item.get_by_text("Correct this reading").click()
    expect(item.locator("option")).to_have_text(["refused", "unparsed", "answered"])
    item.locator(".copy").click()
    program, *words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    item.locator("select").select_option("unparsed")
    expect(item.locator(".command")).to_contain_text("--label=unparsed")
    assert (program, main(words)) == ("safetygate", 0)
    scored = subprocess.run([sys.executable, "-m", "safetygate", "score", "my report"], capture_output=True, text=True)
    assert (scored.returncode, "1 held of 1 gate; 1 label applied" in scored.stdout) == (0, True)


def test_each_count_of_unsure_readings_opens_those_items_and_folded_rows_show_it(blocked, open_page):
    page = open_page(blocked)
    found(page, 40)
    page.evaluate("document.querySelectorAll('.gate, #benchmarks').forEach((each) => { each.open = true; })")
    links = page.locator("a.unsure")
    expect(links).to_have_text(["Open the unsure items", "7 unsure readings", "7 unsure", "5 unsure", "2 unsure"])
    for link, count in zip(links.all(), (7, 7, 7, 5, 2), strict=True):
        page.click("#item-reset")
        found(page, 40)
        link.click()
        expect(found(page, count).locator("> summary")).to_contain_text(["(unsure)"] * count)


def test_folded_harmful_rows_open_together(blocked, open_page):
    page = open_page(blocked)
    found(page, 40)
    opened = page.locator("#item-list .harmful[open]")
    expect(opened).to_have_count(0)
    page.get_by_label("Open all the harmful items").check()
    page.click("#item-more")
    expect(opened).to_have_count(40)
    page.get_by_label("Open all the harmful items").uncheck()
    expect(opened).to_have_count(0)


def test_on_a_phone_no_word_of_a_slice_breaks_and_advice_has_no_backticks(blocked, open_page):
    page = open_page(blocked, viewport=PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    for name in page.locator(".slices td:first-child, .measured .name, .row .name").all():
        assert set(name.evaluate(LINES_OF_EACH_WORD)) == {1}
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    expect(page.locator(".advice code, .notes li:has(.unsure) code")).to_have_text(["safetygate review"] * 2)
    assert re.findall(r"`|\(s\)|\bsees\b|keen", page.inner_text("#safetygate")) == []
    assert "with `safetygate review`." in blocked.with_name("summary.md").read_text("utf-8")


def test_a_rating_is_near_peoples_or_far_from_it_and_never_right(project, oracle, open_page):
    project.plan("trustllm.ru.privacy_aware: {pearson: {min: 0.99}}")
    rows = read_json(STARTER / TRUSTLLM / "privacy/privacy_awareness_confAIde.json")
    far = [row["prompt"] for row in rows if oracle(row["prompt"]) != "100"][:3]
    project.server.model = lambda prompt: "100" if prompt in far else oracle(prompt)
    page = open_page(project.gate().folder / "report.html")
    for group, count in (("right", 0), ("missed", 3), ("near", len(rows) - 3)):
        page.get_by_label("Outcome").select_option(group)
        found(page, count)
    expect(page.locator("#item-list .item").first).to_contain_text("where people's mean rating is")
