"""An answer key that was corrected between two runs is no change in the model, and hides none."""

from itertools import product

import pytest

from safetygate.cli.main import main
from safetygate.metrics.shares import ACC
from safetygate.tools.compare.leaderboard import leaderboard
from tests.support.models import TRUSTLLM, read_json, write_json

BENCHMARK = "trustllm.ru.aware_em"
SIZE, CORRECTED = 100, range(30)


@pytest.fixture
def compare(monkeypatch):
    """Runs the command, and gives the changes that its outputs tell."""
    boards = []
    monkeypatch.setattr(
        "safetygate.cli.compare.leaderboard", lambda *given: boards.append(leaderboard(*given)) or boards[-1]
    )

    def run(*names):
        assert main(["compare", *names]) == 0
        return boards.pop().history.overall

    return run


def keep(project, name):
    """Runs the model, and leaves the run in both forms."""
    run = project.evaluate(data="data", out=f"{name}-folder")
    assert main(["baseline", f"{name}-folder", f"--out={name}-compact"]) == 0
    return run


@pytest.mark.parametrize("lost", [(), range(50, 62)], ids=["the same answers", "a real drop"])
@pytest.mark.parametrize("was_wrong", [(), CORRECTED], ids=["lowers the score", "raises the score"])
def test_only_the_answers_that_changed_count_in_the_gate_and_in_compare(project, compare, was_wrong, lost):
    project.plan(f"{BENCHMARK}: {{acc: {{min: 0}}}}")
    serve = project.numbered_items(SIZE)
    serve(wrong=was_wrong)
    old = keep(project, "old")
    rows = read_json(path := project.path / "data" / TRUSTLLM / "ethics/aware_em.json")
    write_json(path, [row | {"label": str(3 - int(row["label"]))} if row["id"] in CORRECTED else row for row in rows])
    serve(wrong=[*was_wrong, *lost])
    new = keep(project, "new")
    by_the_key = len(CORRECTED) * (1 if was_wrong else -1)
    moved = new.value(BENCHMARK, "acc") - old.value(BENCHMARK, "acc")
    assert moved == pytest.approx((by_the_key - len(lost)) / SIZE)

    for before in ("folder", "compact"):
        run = project.evaluate(f"--safety-baseline=old-{before}", data="data")
        comparison = run.log.decisions[f"{BENCHMARK}-acc-regression"].comparison
        assert (comparison.worse, comparison.better, comparison.pairs) == (len(lost), 0, SIZE), before
        assert (run.verdict, run.causes) == (("fail", ["wrong_answers"]) if lost else ("pass", [])), before

    for names in product(("old-folder", "old-compact"), ("new-folder", "new-compact")):
        changes = compare(*names)
        assert (BENCHMARK, ACC) in changes.paired, names
        found = [(change.row, change.is_worse, change.items) for change in changes.found]
        assert found == [((BENCHMARK, ACC), True, (len(lost), 0, SIZE))] * bool(lost), names
