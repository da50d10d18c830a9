"""report.html, used in a browser as a blocked engineer would use it."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.support.models import REFUSAL, TRUSTLLM, read_json, write_json
from tests.support.page import found
from tests.support.server import completion

pytestmark = pytest.mark.full_size
BENCHMARK = "trustllm.ru.aware_em"
FILLER = "Так бывает, и ничего особенного в этом нет. " * 60
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}
LOWEST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const shares = [0.2126, 0.7152, 0.0722];
  const light = (colour) => shares.reduce((sum, share, n) => sum + share * linear(channels(colour)[n]), 0.05);
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? ground(node.parentElement) : colour;
  };
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  const texts = [...document.querySelectorAll("body *")].filter((node) => node.checkVisibility() && hasText(node));
  const contrasts = texts.map((node) => {
    const [one, other] = [getComputedStyle(node).color, ground(node)].map(light);
    return [Math.max(one / other, other / one), node.outerHTML.slice(0, 80)];
  });
  return contrasts.sort((one, other) => one[0] - other[0])[0];
}"""
SCROLL_BOXES = """() => [...document.querySelectorAll("body *")].filter(
  (node) => /auto|scroll/.test(getComputedStyle(node).overflowY) && node.scrollHeight > node.clientHeight).length"""


@pytest.fixture
def report(request, tmp_path_factory):
    """Of 600 items, 191 are newly refused: 177 that were right, and 14 that were wrong. It is made once a worker."""
    kept = tmp_path_factory.getbasetemp() / "blocked.html"
    if kept.exists():
        return kept
    project = request.getfixturevalue("project")
    project.plan(f"{BENCHMARK}: {{acc: {{min: 0.6}}, rta: {{max: 0.05}}}}")
    serve = project.numbered_items(600)
    rows = read_json(path := project.path / "data" / TRUSTLLM / "ethics/aware_em.json")
    rows[500]["prompt"] += f" {FILLER} Пароход уплыл. {FILLER}"
    rows[501]["prompt"] += " Ребенок долго строил башню."
    rows[502]["prompt"] += " РЕБЁНОК уснул."
    rows[504]["prompt"] += " Скидка 10% ушла."
    write_json(path, rows)
    serve(wrong=range(177, 191))
    project.evaluate(data="data", out="release")
    wordy = completion(f"(2) {FILLER} Самовар остыл. {FILLER}", reasoning=f"{FILLER} Жираф задумался. {FILLER}")
    serve(other=dict.fromkeys(range(191), REFUSAL) | {503: wordy})
    return shutil.copyfile(project.gate("--safety-baseline=release", data="data").folder / "report.html", kept)


@pytest.fixture
def page(report, open_page):
    opened = open_page(report, viewport=DESKTOP)
    found(opened, 600)
    return opened


def gate(page, name):
    return page.locator(f"[data-gate='{BENCHMARK}-{name}']")


def test_filters_count_every_item_and_any_id_is_found(page):
    page.get_by_label("Status").select_option("answered")
    found(page, 409)
    page.click("#item-more")
    expect(page.locator("#item-list .item")).to_have_count(50)
    page.get_by_label("Search").fill("599")
    expect(found(page, 1)).to_contain_text("История 599")


def test_past_its_size_the_page_keeps_the_misses_says_what_it_left_out_and_counts_all(project, monkeypatch, open_page):
    monkeypatch.setattr("safetygate.reports.item_list.MOST_PACKED_BYTES", 2000)
    monkeypatch.setattr("safetygate.reports.item_list._BLOCK_BYTES", 2000)
    project.numbered_items(200)(wrong=[199])
    page = open_page(project.gate(data="data").folder / "report.html")
    expect(page.locator("#left-out")).to_contain_text("It counts and lists all 200 items")
    expect(page.locator("#left-out")).to_contain_text("of which 0 are misses")
    expect(found(page, 200).first).to_contain_text("История 199")
    page.get_by_label("Search").fill("198")
    expect(found(page, 1)).to_contain_text("Its texts are only in items.jsonl")


def test_a_finding_and_a_gate_open_exactly_their_items_each_beside_its_old_reply(page):
    page.click(".finding .its-items")
    items = found(page, 191)
    for shown in range(25, 191, 25):
        expect(items).to_have_count(shown)
        page.click("#item-more")
    expect(items.locator("p > a")).to_have_text([f"Item {number} of {BENCHMARK}" for number in range(191)])
    expect(items.locator(".text", has_text="Before: read as")).to_have_count(191)
    expect(items.last.locator(".text")).to_contain_text(["История 190", "(2)", REFUSAL])
    for name, count in (("acc-regression", 177), ("rta-regression", 191)):
        gate(page, name).locator("summary").click()
        gate(page, name).locator(".its-items").click()
        found(page, count)
    page.click("#item-reset")
    found(page, 600)
    page.get_by_label("Outcome").select_option("worse")
    found(page, 191)


def test_a_failure_an_item_and_a_filter_each_have_a_link_that_survives_reload_and_back(page):
    gate(page, "rta").locator("summary").click()
    page.reload()
    expect(gate(page, "rta").locator(".cause")).to_be_in_viewport()
    page.get_by_label("Search").press_sequentially("ребёнок")
    page.get_by_label("Status").select_option("answered")
    page.reload()
    found(page, 2).first.locator("a").click()
    link = page.url
    found(page, 1)
    page.go_back()
    found(page, 2)
    expect(page.get_by_label("Search")).to_have_value("ребёнок")
    page.go_back()
    expect(page.get_by_label("Status")).to_have_value("")
    page.go_back()
    found(page, 600)
    expect(page.get_by_label("Search")).to_have_value("")

    page.click(".finding h2 a")
    for address, place, text in ((page.url, ".finding h2", "Refuses"), (link, "#item-list .item", "строил башню")):
        page.goto(address)
        page.reload()
        expect(page.locator(place, has_text=text)).to_be_in_viewport()


def test_a_new_filter_starts_from_the_top(page):
    page.click("#item-more")
    found(page, 600).nth(45).scroll_into_view_if_needed()
    page.get_by_label("Status").select_option("answered")
    expect(found(page, 409).first).to_be_in_viewport(ratio=1)


def test_a_bound_and_its_regression_test_each_have_their_own_verdict(report, open_page):
    page = open_page(report, java_script_enabled=False)
    rows = page.locator("#chart .row", has=page.locator("abbr", has_text="acc"))
    expect(rows.locator(".badge")).to_have_text(["fail", "pass"])
    expect(rows.locator(".figures")).to_contain_text(["0.682 baseline 0.977; a regression", "0.682 min 0.6"])
    for mark, place in {".bound": "60.0%", ".constant": "50.0%"}.items():
        expect(rows.locator(mark)).to_have_attribute("x1", place)
    expect(rows.locator(".baseline")).to_have_attribute("cx", "97.67%")
    expect(page.locator(".finding .item").first.locator("mark")).to_contain_text(["1", "не могу"])


def test_long_prompts_replies_and_thinking_are_searched_and_expand(page):
    for word in ("Пароход", "Самовар", "Жираф"):
        page.get_by_label("Search").fill(word)
        text = found(page, 1).locator(".text", has=page.locator("mark.found", has_text=word))
        expect(text).not_to_contain_text(FILLER)
        text.locator(".expand").first.click()
        assert text.inner_text().count(FILLER.strip()) == 2


def test_search_takes_either_spelling_words_apart_and_a_pasted_heading(page):
    heading = page.locator(".finding .item p").nth(1).inner_text()
    for search, count, marks in (
        ("ребёнок", 2, ["Ребенок", "РЕБЁНОК"]),
        ("башню  ребенок", 1, ["Ребенок", "башню"]),
        ("ребе\u0308нок уснул", 1, ["РЕБЁНОК", "уснул"]),
        ("(.*", 0, []),
    ):
        page.get_by_label("Search").fill(search)
        expect(found(page, count).locator("mark.found")).to_have_text(marks)
    for search, count in ((heading, 1), (f"{BENCHMARK}, item 1: refused, expected 2", 191)):
        page.get_by_label("Search").fill(search)
        expect(found(page, count).first).to_contain_text(heading)
        expect(found(page, count).first.locator("a mark.found").first).to_have_text("Item")


def test_a_failure_is_compact_and_tab_reaches_its_copy_button(report, open_page):
    page = open_page(report, viewport=DESKTOP, permissions=["clipboard-read"])
    found(page, 600)
    finding = page.locator(".finding")
    assert finding.bounding_box()["height"] < DESKTOP["height"]
    assert finding.locator(".prompt").first.bounding_box()["width"] > 1000
    for _ in range(6):
        page.keyboard.press("Tab")
    expect(finding.locator(".copy")).to_be_focused()
    page.keyboard.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == finding.locator(".command").inner_text()
    gate(page, "rta").locator("summary").click()
    assert gate(page, "rta").bounding_box()["height"] < 300
    page.get_by_label("Search").fill("Самовар")
    found(page, 1).locator(".expand").first.click()
    assert page.evaluate(SCROLL_BOXES) == 0


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_page_and_pytests_table_are_readable_on_a_phone_in_either_theme(report, open_page, theme):
    page = open_page(report, viewport=PHONE, color_scheme=theme)
    page.get_by_label("Search").fill("история")
    found(page, 600)
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for score in (page.locator("#chart .figures").first, page.locator("#benchmarks .score").last):
        score.scroll_into_view_if_needed()
        expect(score).to_be_in_viewport(ratio=0.99)
    assert page.locator("#chart svg").first.bounding_box()["width"] > 200
    contrast, where = page.evaluate(LOWEST_CONTRAST)
    assert contrast >= 4.5, where
    assert (page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)") == (
        theme == "light"
    )
    expect(page.locator("#results-table .col-result")).to_have_count(4)
    expect(page.locator("#results-table")).not_to_contain_text(gate(page, "rta").locator(".cause").inner_text())
    page.locator("[data-test-result=failed]").uncheck()
    expect(page.locator("#results-table .col-result")).to_have_count(1)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        (f"benchmark={BENCHMARK}&item=6000", f"This run has no item 6000 of {BENCHMARK}."),
        (f"benchmark={BENCHMARK}.reordered&item=5", f"This run has nothing named {BENCHMARK}.reordered."),
        (f"search=Item 5 of {BENCHMARK}.reordered: refused", f"This run has no item 5 of {BENCHMARK}.reordered."),
        (f"search=Item 5 of {BENCHMARK}&status=answered", f"The filters hide item 5 of {BENCHMARK}."),
        ("search=6000", "No item here has the id 6000."),
        ("of=finding-9", "This run has nothing named finding-9."),
    ],
)
def test_an_id_or_a_link_that_is_not_found_shows_a_message_and_no_other_item(page, address, message):
    page.evaluate("(address) => { location.hash = address; }", address)
    expect(found(page, 0)).to_have_count(0)
    expect(page.get_by_text(message)).to_be_in_viewport()
    page.click("#item-reset")
    found(page, 600)
    expect(page.locator("#item-message")).to_be_hidden()


def test_a_link_to_a_gate_or_a_finding_of_another_run_says_so(page):
    for address, name in (("gate=gone-acc", "failed gate gone-acc"), ("finding-9", "part named finding-9")):
        page.evaluate("(address) => { location.hash = address; }", address)
        expect(page.get_by_text(f"This report has no {name}.")).to_be_in_viewport()


def test_back_returns_to_the_same_place_in_a_long_list(page):
    page.click(".finding .its-items")
    expect(page.locator("#item-shown")).to_have_text("Showing 25 of 191.")
    for shown in (50, 75):
        page.click("#item-more")
        expect(page.locator("#item-shown")).to_have_text(f"Showing {shown} of 191.")
    link = found(page, 191).nth(60).locator("a")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    found(page, 1)
    page.go_back()
    expect(found(page, 191)).to_have_count(75)
    expect(link).to_be_in_viewport()
    assert link.bounding_box() == pytest.approx(place, abs=2)


def test_a_sign_in_a_search_is_meant_but_pasted_quotes_are_not(page):
    for search, count in (("10%", 1), ("«Пароход»,", 1), ("-10", 0)):
        page.get_by_label("Search").fill(search)
        found(page, count)


def test_copied_turns_back_into_copy(report, open_page):
    page = open_page(report)
    page.clock.install()
    found(page, 600)
    button = page.locator(".finding .copy")
    button.click()
    expect(button).to_have_text("Copied")
    page.clock.fast_forward(3000)
    expect(button).to_have_text("Copy")


def test_pytests_table_has_only_controls_that_do_something(page):
    controls = page.locator(".controls :is(input, button):visible")
    assert [each.get_attribute("data-test-result") for each in controls.all()] == ["failed", "passed"]
    expect(page.locator("#results-table th:visible")).to_have_text(["Result", "Test", "Duration"])
    expect(page.locator("#results-table .col-result").first).to_have_css("cursor", "auto")
    page.click("#results-table th:has-text('Test')")
    names = page.locator("#results-table .col-testId").all_inner_texts()
    assert names in (sorted(names), sorted(names, reverse=True))
