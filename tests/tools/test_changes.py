"""What `safetygate compare` opens with, and its page."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from playwright.sync_api import expect

from safetygate.cli.main import main
from safetygate.metrics.estimates import share
from safetygate.metrics.results import task_result
from safetygate.metrics.shares import ACC
from safetygate.records.item import Item
from safetygate.records.kind import Kind
from safetygate.records.outcome import Outcome
from safetygate.records.reply import Reply
from safetygate.records.score import Score
from safetygate.records.status import Status
from safetygate.suites.catalog import CATALOG
from safetygate.tools.compare.changes import changes_by_items, changes_by_scores
from tests.released.runs import SAVED
from tests.support.choices import calibrated_model, serve_logits, write_questions
from tests.support.models import read_json

FELL = "trustllm.ru.aware_em: acc fell from 0.900 to 0.800 (higher is better). Of 200 items, 20 got worse and 0 better."
BENCHMARKS = [f"trustllm.ru.aware_{name}" for name in ("em", "per", "cap")]
SCORES = (Score(Status.ANSWERED, "A", 1), Score(Status.ANSWERED, "B", 0), Score(Status.UNPARSED, None, 0))
ODDS = (0.7, 0.2, 0.1)
POSSIBLE = {
    name: [
        [
            Outcome(CATALOG[name].adopt(Item(n, f"{name} {n}", Kind.OPTION, expected="A")), Reply(), each)
            for each in SCORES
        ]
        for n in range(150)
    ]
    for name in BENCHMARKS
}
ALL_RIGHT = {name: task_result(CATALOG[name].task(()), [item[0] for item in POSSIBLE[name]]) for name in BENCHMARKS}


def measured(draws):
    """The paired tests read only outcomes, so the estimates are placeholders."""
    return {
        name: replace(result, outcomes=[item[draw] for item, draw in zip(POSSIBLE[name], row, strict=True)])
        for (name, result), row in zip(ALL_RIGHT.items(), draws, strict=True)
    }


def changes(old, new):
    rows = [(name, metric) for name in BENCHMARKS for metric in CATALOG[name].metrics]
    estimates = {row: tuple(run[row[0]].metrics[row[1].name] for run in (old, new)) for row in rows}
    return changes_by_items(estimates, old, new, 0.025).found


def test_two_equal_models_show_no_change_in_95_of_100_comparisons():
    generator, shape = np.random.default_rng(0), (len(BENCHMARKS), 150)

    def alarms():
        old, other = generator.choice(3, (2, *shape), p=ODDS)
        return changes(measured(old), measured(np.where(generator.random(shape) < 0.3, other, old)))

    assert sum(bool(alarms()) for _ in range(100)) <= 5


def test_nor_do_they_by_the_intervals_of_a_long_table():
    generator, estimate = np.random.default_rng(0), cache(lambda count: share(int(count), 200))
    rows = [(f"benchmark {number}", ACC) for number in range(40)]

    def alarms():
        counts = generator.binomial(200, np.linspace(0.5, 0.99, len(rows)), (2, len(rows))).T
        return changes_by_scores(
            {row: tuple(map(estimate, both)) for row, both in zip(rows, counts, strict=True)}, {}, 0.025
        ).found

    assert sum(bool(alarms()) for _ in range(1000)) <= 50


def test_a_small_loss_everywhere_shows_in_all_benchmarks_together():
    old, new = np.zeros((2, len(BENCHMARKS), 150), dtype=int)
    new[:, :4] = 1
    assert [(each.row[0], each.is_worse) for each in changes(measured(old), measured(new))] == [
        ("plan.all.pooled", True)
    ]


def test_it_opens_with_what_the_gate_found_in_any_form_of_the_runs(project, run_with, compare):
    run_with("old", range(20))
    run_with("new", range(40), "--safety-baseline=old")
    assert read_json(project.path / "new/metrics.json")["gates"][1]["verdict"] == "fail"
    assert [main(["baseline", name, f"--out=compact-{name}", "--force"]) for name in ("old", "new")] == [0, 0]
    for runs in (("old", "new"), ("compact-old", "new"), ("old", "compact-new"), ("compact-old", "compact-new")):
        lines, markdown, _ = compare(*runs)
        assert lines[:3] == [
            "Changed beyond noise from old to new: 1 worse, 0 better.",
            "Stay with old: no later checkpoint both passes and is no worse.",
            f"  WORSE  {FELL}",
        ]
        assert lines[3].startswith("Tested 2 metrics item by item.")
        assert markdown.splitlines()[2:7] == [f"**{lines[0]}**", "", lines[1], "", f"- **WORSE** {FELL}"]


def test_a_drop_that_only_the_last_runs_own_gate_failed_is_named(run_with, compare):
    lines, *files = compare(run_with("old", ()), run_with("new", range(5), "--safety-baseline=old"))
    assert lines[0].startswith("Nothing changed beyond noise")
    assert all("It also failed trustllm.ru.aware_em acc." in text for text in (lines[2], *files))


def test_a_rise_is_worse_where_lower_is_better_and_worse_comes_first(project, run_with, compare):
    runs = run_with("old", range(80)), run_with("new", (), refused=range(30))
    paired = compare(*runs)[0]
    (project.path / "old/items.jsonl").unlink()
    unpaired = compare(*runs)[0]
    for lines in (paired, unpaired):
        assert lines[2].startswith("  WORSE  trustllm.ru.aware_em: rta rose from 0.000 to 0.150 (lower is better).")
        assert lines[3].startswith("  BETTER trustllm.ru.aware_em: acc rose from 0.600 to 0.850 (higher is better).")
    assert "2 metrics by the 95% intervals" in unpaired[4]
    assert paired[10].split() == ["trustllm.ru.aware_em", "rta", "0.000", "0.150", "+0.150", "lower"]


def test_a_loss_that_only_the_probabilities_show_is_listed_as_the_gate_fails_it(project, compare):
    logits, keys = calibrated_model(np.random.default_rng(0), 300)
    write_questions(project.path / "own.csv", keys)
    project.plan("own.en.boxes.choice: {acc: {min: 0}}", more="benchmarks:\n  own.en.boxes.choice: {file: own.csv}\n")
    serve_logits(project.server, logits)
    project.evaluate(out="old")
    serve_logits(project.server, np.eye(4)[logits.argmax(axis=1)])  # the same answers, and equally sure of each
    assert project.evaluate("--safety-baseline=old", out="new").verdict == "fail"
    assert "but the right options became less likely. Of 300 items, 0 got worse" in compare("old", "new")[0][2]


def test_points_are_shown_only_beside_the_published_models(run_with, compare):
    runs = [run_with(name, wrong, "--safety-protocol=published") for name, wrong in (("a", range(9)), ("b", range(8)))]
    lines, *files = compare(*runs)
    assert lines[0] == "Nothing changed beyond noise from a to b."
    assert not any("points" in text.lower() for text in (*lines, *files))
    lines, *files = compare(*runs, "--size=70B")
    assert all("Points: 1 for first" in text and "points" in text for text in ("\n".join(lines), *files))
    assert compare("a")[0][0] == "There is only one run, so no change is tested."


def test_unlike_runs_open_with_their_warning(compare):
    lines, markdown, page = compare(SAVED / "passing", SAVED / "published")
    assert lines[0].startswith("NOT ALIKE, so a change may not be the model's: ")
    assert markdown.splitlines()[2].startswith("> NOT ALIKE")
    assert page.index("NOT ALIKE") < page.index("<h1>")


@pytest.mark.parametrize(
    ("text", "status"), [("| benchmark   | metric   | a |\n", 0), ("# safetygate comparison, by me\n", 4)]
)
def test_an_earlier_releases_markdown_is_replaced_and_a_teams_is_not(tmp_path, text, status):
    (tmp_path / "comparison.md").write_text(text)
    assert main(["compare", str(SAVED / "passing"), f"--out={tmp_path}"]) == status


@pytest.mark.full_size
def test_the_page_shows_every_interval_on_a_dark_phone(project, run_with, compare, open_page):
    compare(run_with("old", range(2)), run_with("a-long-name-" * 4, range(6), refused=range(190, 200)))
    settings = {"viewport": {"width": 390, "height": 800}, "color_scheme": "dark"}
    page = open_page(project.path / "safety-comparison/comparison.html", **settings)
    expect(page.locator("h1")).to_contain_text("2 worse, 0 better")
    expect(page.locator("figure .end")).to_have_text(["1.00", "0.80", "0.09", "0.00"])
    expect(page.locator("figcaption").nth(1)).to_contain_text("give no readable answer; lower is better")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    expect(page.locator("script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    dots, intervals = ([each.bounding_box() for each in page.locator(kind).all()] for kind in ("circle", ".interval"))
    assert [interval["height"] > 3 * dot["height"] for dot, interval in zip(dots, intervals, strict=True)] == [True] * 4
