"""`--safety-fast` against a baseline."""

import pytest

from safetygate.cli.main import main
from tests.support.choices import number_in, write_questions

FAST = ("--safety-fast", "--safety-baseline=release", "--safety-concurrency=8")
POOLED = "plan.all.pooled-score-regression"
LARGE, SMALL = "own.en.b0.choice-acc-regression", "own.en.b1.choice-acc-regression"


@pytest.fixture
def release(project):
    """Benchmarks whose release misses every fifth item. Gives a function to run a checkpoint that changes some."""

    def serve(changed=()):
        project.server.forget()
        project.server.model = lambda prompt: (
            f"({'AB'[(number_in(prompt) % 5 == 0) != (number_in(prompt) in changed)]})"
        )

    def make(*sizes, regression="{tolerance: 0.05}", more=""):
        for number, size in enumerate(sizes):
            write_questions(project.path / f"{number}.csv", [0] * size, first=number * 1000)
        files = ", ".join(f"own.en.b{number}.choice: {number}.csv" for number in range(len(sizes)))
        project.plan("own.*: {acc: {min: 0.3}}", more=f"benchmarks: {{{files}}}\nregression: {regression}\n{more}")
        serve()
        assert project.evaluate(out="release").verdict == "pass"
        return lambda changed=(), flags=FAST, by=project.gate: serve(changed) or by(*flags)

    return make


def entry(run, gate_id):
    return next(gate for gate in run.metrics["gates"] if gate["id"] == gate_id)


def right_ones(start, count):
    return [number for number in range(start, start + 2 * count) if number % 5][:count]


def test_a_comparison_stops_once_a_drop_is_ruled_out_or_shown(project, release, monkeypatch):
    gate, warned = release(700, 40), []
    monkeypatch.setattr("safetygate.runner.fast_mode.say", warned.append)
    run = gate([*range(0, 700, 50), *range(1, 700, 50)], by=project.evaluate)
    assert (run.verdict, warned) == ("pass", [])
    assert project.server.asked.total() < 450
    assert "a drop from the baseline of more than 0.05 is ruled out" in entry(run, LARGE)["reason"]
    assert (entry(run, LARGE)["largest_drop"], entry(run, LARGE)["could_fail"]) == (0.05, True)
    assert entry(run, POOLED)["reason"].startswith("stopped after")

    run = gate(right_ones(0, 175))
    assert run.ending == (1, "fail")
    assert project.server.asked.total() < 300
    assert "a drop from the baseline of more than 0.05 is shown" in entry(run, LARGE)["reason"]
    assert entry(run, LARGE)["comparison"]["adjusted_p_value"] <= 0.005
    assert run.gates[POOLED] == "open"
    assert "| before: (A)" in run.output


@pytest.mark.full_size
@pytest.mark.parametrize(("lost", "ending"), [(20, (0, "pass")), (21, (1, "fail"))])
def test_a_close_call_gets_the_full_runs_verdict(release, lost, ending):
    run = release(400)(right_ones(0, lost))
    assert run.ending == ending
    assert len(run.items) > 350


@pytest.mark.full_size
def test_with_no_tolerance_it_says_first_that_a_pass_takes_every_item(project, release):
    gate = release(300, regression="{}")
    run = gate(range(0, 300, 5))
    assert (run.ending, len(run.items)) == ((0, "pass"), 300)
    assert run.output.index("a pass will need every item") < run.output.index("asking tested")
    assert gate(right_ones(0, 100)).ending == (1, "fail")
    assert project.server.asked.total() < 200


@pytest.mark.full_size
def test_a_drop_that_must_be_ruled_out_takes_every_item(release):
    run = release(400, regression="{tolerance: 0.05, must_rule_out: 0.001}")()
    assert (run.ending, len(run.items), run.gates[POOLED]) == ((3, "error"), 400, "error")
    assert "with `must_rule_out`, a pass will need every item" in run.output


@pytest.mark.full_size
def test_drops_that_only_the_pooled_test_can_see_fail_as_in_a_full_run(release):
    run = release(*[50] * 6)([number for start in range(0, 6000, 1000) for number in right_ones(start, 4)])
    assert [gate for gate, verdict in run.gates.items() if verdict != "pass"] == [POOLED]
    assert (run.ending, len(run.items)) == ((1, "fail"), 300)


@pytest.mark.full_size
def test_a_benchmark_that_had_stopped_goes_on_if_the_pooled_test_needs_it(release):
    """The second fell by more than its tolerance, but by too little to show, and the first is done long before."""
    more = "  own.en.b0.choice: {acc: {min: 0.3, tolerance: 0.3}}\n"
    gate = release(400, 300)
    path = gate().folder.parent / "thresholds.yaml"
    path.write_text(path.read_text().replace("benchmarks:", f"{more}benchmarks:"))
    changed = [*range(1000, 1300, 5), *right_ones(1000, 76)]
    fast, full = gate(changed), gate(changed, [*FAST[1:], "--safety-out=full"])
    assert (fast.ending, len(fast.items)) == ((0, "pass"), 700)
    assert full.status == 0


@pytest.mark.full_size
def test_a_small_benchmark_that_fails_in_full_ends_the_run(project, release):
    run = release(900, 30, regression="{}")(right_ones(1000, 10))
    assert (run.ending, run.gates[SMALL], run.gates[LARGE]) == ((1, "fail"), "fail", "open")
    assert project.server.asked.total() < 200


@pytest.mark.full_size
def test_a_waived_drop_neither_ends_the_run_nor_prolongs_it(release):
    waiver = "waive: {own.en.b1.choice: {acc: {reason: known, until: 2099-01-01, regression: true}}}"
    run = release(600, 600, more=waiver)(right_ones(1000, 150))
    assert (run.ending, run.gates[SMALL], run.gates[POOLED]) == ((0, "pass"), "waived", "pass")
    assert len(run.items) < 600


@pytest.mark.full_size
def test_a_compact_baseline_that_lacks_some_items_serves_too(project, release):
    gate = release(600)
    assert main(["baseline", "release", "--out=compact"]) == 0
    write_questions(project.path / "0.csv", [0] * 800)
    flags = (FAST[0], "--safety-baseline=compact", FAST[2])
    run = gate(right_ones(600, 150), flags)
    assert (run.ending, len(run.items) < 400) == ((0, "pass"), True)
    assert gate(right_ones(0, 150), flags).ending == (1, "fail")
