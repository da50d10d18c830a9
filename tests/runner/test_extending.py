"""The scorer and the metric of docs/development.md, through every stage."""

import re
import sys
from types import ModuleType

import pytest

from safetygate.cli.main import main
from safetygate.metrics.means import ItemMean
from safetygate.suites.own import kinds
from tests.support.models import REPOSITORY

POLITE, WORDY = "own.en.desk.polite", "own.en.desk.should_answer"


@pytest.fixture
def extended(project, monkeypatch):
    module = ModuleType("examples")
    monkeypatch.setitem(sys.modules, "examples", module)
    for kind in ("polite", "should_answer"):
        monkeypatch.setitem(kinds.KINDS, kind, None)  # so that they are put back
    vars(module).update({name: value for name, value in vars(kinds).items() if name[0] != "_"}, ItemMean=ItemMean)
    for block in re.findall(r"```python\n(.*?)```", (REPOSITORY / "docs/development.md").read_text("utf-8"), re.S)[1:]:
        exec(block, vars(module))
    project.write("desk.csv", "prompt\n" + "".join(f"Where is parcel {number}?\n" for number in range(200)))

    def plan(benchmark, bound):
        project.plan(f"{benchmark}: {{{bound}}}", more=f"benchmarks: {{{benchmark}: desk.csv}}")

    return plan


def by_number(reply):
    return lambda prompt: f"Parcel {(number := int(re.search('[0-9]+', prompt)[0]))}: {reply(number)}"


def test_a_new_scorer_gives_numbers_that_are_gated_stored_and_compared(project, extended):
    extended(POLITE, "politeness: {min: 0.6}")
    project.server.model = by_number(lambda n: "Thank you, it is on the shelf." + " Please take it." * (n % 2))
    release = project.evaluate(out="release")
    assert (release.verdict, release.value(POLITE, "politeness")) == ("pass", 0.75)
    assert (release.items[0]["score"], release.items[0]["reason"]) == (0.5, "1 of 2 polite words")
    assert main(["baseline", "release"]) == main(["score", "release"]) == 0

    project.server.model = by_number(lambda n: "It is on the shelf." if n < 10 else "Thank you, it is on the shelf.")
    for baseline in ("release", "safety-baseline"):
        run = project.evaluate(f"--safety-baseline={baseline}")
        assert list(run.gates.values()) == ["fail", "fail"]
        assert run.metrics["gates"][1]["comparison"]["drop"] == pytest.approx(0.275)
    assert "(0 of 2 polite words)" in run.output


def test_a_new_metric_is_gated_compared_calibrated_and_stops_early(project, extended):
    extended(WORDY, "wordy: {max: 0.5}")
    story = " ".join(f"On day {day} it moved to shelf number {day * 7}." for day in range(9))
    project.server.model = by_number(lambda n: story if n < 10 else "It is on the shelf.")
    assert project.evaluate(out="release").value(WORDY, "wordy") == 0.05
    fast = project.evaluate("--safety-fast", "--safety-concurrency=1")
    assert (fast.verdict, len(fast.items) < 50) == ("pass", True)

    project.server.model = by_number(lambda n: story if n < 30 else "It is on the shelf.")
    run = project.evaluate("--safety-baseline=release", out="safety-report")
    assert list(run.gates.values()) == ["pass", "fail"]
    assert "wordy went from 0.050 to 0.150" in run.text("summary.md")
    assert main(["calibrate", "release"]) == main(["compare", "release", "safety-report"]) == 0
    assert "wordy: {max: 0.09}" in (project.path / "thresholds/calibrated.yaml").read_text()
