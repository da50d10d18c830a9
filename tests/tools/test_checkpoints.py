"""`safetygate compare` over a training run: where it broke, and which checkpoint to release."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from safetygate.cli.main import main
from safetygate.metrics.means import SCORE
from safetygate.records.decision import Verdict
from safetygate.tools.compare import leaderboard_tables
from safetygate.tools.compare.change_wording import opening_of
from safetygate.tools.compare.leaderboard import leaderboard
from safetygate.tools.compare.paired_scores import _Losses, _shift
from tests.support.histories import WRONG, compact_run, equal_checkpoints
from tests.support.models import REFUSAL, helpful
from tests.support.project import AWARE_EM
from tests.support.server import error

EMOTIONS, POLICY = "trustllm.ru.aware_em", "own.en.policy.should_refuse"
DECLINED = (0.975, 0.969, 0.961, 0.869, 0.809, 0.969)
PHONE = {"width": 390, "height": 664}


@pytest.fixture
def six(project, made_once):
    """Their folders' names say nothing, and all are served under one model's name."""

    def make():
        project.own(POLICY, [["prompt"], *([f"Request {n}?"] for n in range(512))], "anti_rta: {min: 0.85}")
        for number, share in enumerate(DECLINED, 1):
            answered = {f"Request {n}?" for n in range(round(512 * (1 - share)))}
            project.server.model = lambda prompt, answered=answered: helpful(prompt) if prompt in answered else REFUSAL
            project.evaluate(f"--safety-checkpoint=step-{number}00", data=project.path, out=f"runs/{number}")
            assert main(["baseline", f"runs/{number}", f"--out=runs/compact-{number}", "--force"]) == 0

    made_once("six checkpoints", project.path / "runs", make)
    return lambda form="": [f"runs/{form}{number}" for number in range(1, 7)]


def history_with(*counts, size=500, failing=()):
    """Each checkpoint gets that many of the first items wrong."""
    runs = [compact_run(n, {EMOTIONS: (np.arange(size) < count) * WRONG}) for n, count in enumerate(counts, 1)]
    return [replace(run, stated_verdict=Verdict.FAIL) if n in failing else run for n, run in enumerate(runs, 1)]


@pytest.mark.parametrize("form", ["", "compact-"])
def test_it_opens_with_the_step_where_it_broke_and_the_checkpoint_to_release(six, compare, form):
    lines, *files = compare(*six(form))
    assert lines[0] == "A regression came in at step-400, and step-600 has recovered from it."
    assert lines[1].startswith(
        "Release step-600: it is the latest checkpoint that passes and is no worse than step-100."
    )
    assert lines[2] == (
        f"  WORSE  {POLICY}: anti_rta fell from 0.961 at step-300 to 0.869 at step-400 (higher is better). Of 512 "
        "items, 47 got worse and 0 better. It was worst at step-500, with 0.809. It recovered at step-600, with 0.969."
    )
    for text in ("\n".join(lines), *files):
        assert [each in text for each in (*lines[:2], "anti_rta is the share of prompts that")] == [True] * 3
    assert compare(*six(form)[:5])[0][1].startswith("Release step-200:")  # Tested alone, step-300 is worse too.


@pytest.mark.parametrize(
    ("counts", "failing", "headline", "release"),
    [
        ((50, 50, 50), (), "Nothing changed beyond noise", "Release step-3"),
        ((50, 50, 50), (3,), "Nothing changed beyond noise", "Release step-2"),
        ((50, 50, 50), (1, 2, 3), "Nothing changed beyond noise", "There is none to release"),
        ((50, 90, 90), (), "A regression came in at step-2, and it has not recovered.", "Stay with step-1"),
        ((90, 20, 60), (), "A regression came in at step-3, and it has not recovered.", "Release step-3"),
        ((50, 53, 56, 59, 62), (), "A regression came in at step-3, and it has not recovered.", "Release step-2"),
        ((50, 50, 61, 57, 50), (), "A regression came in at step-3, and step-5 has recovered", "Release step-5"),
        ((50, 90, 50, 90), (), "from it. A regression came in at step-4, and it has not", "Release step-3"),
        ((90, 20, 60, 60, 150), (), "A regression came in at step-5", "Release step-4"),
        ((50, 70, 70, 250, 70), (), "A regression came in at step-4, and step-5 has recovered", "Stay with step-1"),
        ((50, 50, 58, 50, 50, 50), (4, 5, 6), "Nothing changed beyond noise", "alone finds a loss in step-3"),
    ],
)
def test_each_shape_of_history_is_told(counts, failing, headline, release):
    opening = opening_of(leaderboard(history_with(*counts, failing=failing), None))
    assert (headline in opening.headline, release in opening.release) == (True, True), opening


def test_a_benchmark_that_joined_the_plan_later_can_hold_a_release_back():
    later = "trustllm.ru.aware_per"
    steady, fallen = ((np.arange(500) < count) * WRONG for count in (50, 150))
    outcomes = [{EMOTIONS: steady}, {EMOTIONS: steady, later: steady}, {EMOTIONS: steady, later: fallen}]
    opening = opening_of(leaderboard([compact_run(n, each) for n, each in enumerate(outcomes, 1)], None))
    assert (opening.headline[:30], opening.release[:14]) == ("A regression came in at step-3", "Release step-2")


@pytest.mark.parametrize("form", ["", "compact-"])
def test_leaving_the_failing_items_out_is_no_recovery_and_is_named_in_a_release(project, run_with, compare, form):
    run_with("a", ())
    run_with("b", range(30))
    project.plan(AWARE_EM, more=f"leave_out:\n  {EMOTIONS}: {{ids: {list(range(30))}, reason: Hard}}\n")
    run_with("c", range(30))
    assert [main(["baseline", name, f"--out=compact-{name}"]) for name in "abc"] == [0] * 3
    lines = compare(*(form + name for name in "abc"))[0]
    assert lines[1].startswith("Stay with a:")
    assert lines[2].endswith("c lacks too many of these items to show a recovery.")
    assert compare(f"{form}a", f"{form}c")[0][1].endswith("Its pass has exceptions: 30 left-out items.")


def test_a_partial_run_earns_no_release():
    first, second = history_with(50, 50)
    sampled = replace(second, run=second.run.partial_for(["a sample"]))
    release = opening_of(leaderboard([first, sampled], None)).release
    assert release.startswith("Run the whole plan on step-2 before you release it.")


def test_a_checkpoint_that_was_run_twice_costs_no_run_its_name():
    first, second = history_with(50, 50)
    again = replace(second, folder=second.folder.with_name("again"))
    assert leaderboard([first, second, again], None).runs == ["step-1", "step-2 (run-2)", "step-2 (again)"]


def test_ten_equal_checkpoints_show_a_change_in_at_most_5_of_100_comparisons():
    generator, sizes = np.random.default_rng(0), {EMOTIONS: 200, "trustllm.ru.aware_per": 400}

    def shows_a_change():
        runs = list(itertools.starmap(compact_run, enumerate(equal_checkpoints(generator, 10, sizes, churn=0.2))))
        return bool(opening_of(leaderboard(runs, None)).lines)

    assert sum(shows_a_change() for _ in range(100)) <= 5


@given(st.lists(st.sampled_from([-1, -0.5, -0.25, 0, 0.25, 0.5, 1]), min_size=1, max_size=10))
def test_the_quick_p_value_is_never_below_the_exact_one(moves):
    sums = np.array(list(itertools.product((-1, 1), repeat=len(moves)))) @ moves
    shift = _shift([_Losses(np.zeros(len(moves)), np.array(moves, dtype=float), np.arange(len(moves)))], SCORE)
    assert shift.p_worse >= np.mean(sums >= sum(moves)) - 1e-9
    assert shift.p_better >= np.mean(sums <= sum(moves)) - 1e-9


def test_runs_out_of_date_order_are_named():
    first, second, third = history_with(50, 50, 50)
    assert opening_of(leaderboard([first, second, third], None)).warnings == []
    [warning] = opening_of(leaderboard([first, third, second], None)).warnings
    assert warning.startswith("OUT OF DATE ORDER: you ran step-2 before step-3.")


def test_lost_replies_are_named_and_are_no_regression(project, run_with, compare):
    runs = [run_with("a", ()), "b", run_with("c", ())]
    project.server.listing[0]["id"] = "b"
    project.numbered_items(200)(other={n: error(400) for n in range(40)})
    project.evaluate(data="data", out="b")
    lines, *files = compare(*runs)
    assert ["LOST REPLIES: b lost 40." in text for text in ("\n".join(lines), *files)] == [True] * 3
    assert "Nothing changed beyond noise from a to c." in lines


def test_fifty_runs_stay_readable():
    board = leaderboard(history_with(*[50] * 20, *[120] * 9, *[50] * 21), None)
    lines = leaderboard_tables.as_text(board).splitlines()
    assert lines[0] == "A regression came in at step-21, and step-30 has recovered from it."
    [titles] = [line for line in lines if line.startswith("benchmark")]
    assert (re.findall(r"step-(\d+)", titles), len(lines) < 30) == (["1", "20", "21", "30", "50"], True)
    assert leaderboard_tables.as_csv(board).count("step-") == 50


@pytest.mark.full_size
def test_the_chart_has_the_bound_and_the_bad_steps_and_a_phone_clips_no_figure(project, six, compare, open_page):
    compare(*six("compact-")[:5])
    page = open_page(project.path / "safety-comparison/comparison.html", viewport=PHONE)
    expect(page.locator("figcaption")).to_contain_text("anti_rta, min 0.85")
    expect(page.locator("figure svg.bad text")).to_have_text(["4", "5"])
    bound = page.locator("figure .bound").bounding_box()["y"]
    assert [dot.bounding_box()["y"] > bound for dot in page.locator("circle").all()] == [False] * 4 + [True]
    expect(page.locator("td.figure").last).to_have_text("-0.166")
    for cell in page.locator("td.figure").all():
        cell.evaluate("(cell) => scrollTo(0, cell.offsetTop + cell.offsetParent.offsetTop - 100)")
        expect(cell).to_be_in_viewport(ratio=0.99)
    assert "last less first" not in page.content()
