"""What `safetygate list --thresholds` says that a plan will cost and need."""

import re

import pytest

from safetygate.bundled_files import bundled_rows
from safetygate.cli.main import main
from safetygate.gates.plan.thresholds import load_plan
from safetygate.records.settings import DataSource
from safetygate.suites.catalog import CATALOG, entry_of
from safetygate.suites.data.pins import pins
from safetygate.suites.definition import Benchmark
from safetygate.tools.cost import PlanCost
from tests.support.judges import judge_flag

SIZES = {row["benchmark"]: row for row in bundled_rows("sizes.csv")}


@pytest.fixture
def listed(project, capsys):
    def output(*flags):
        capsys.readouterr()
        assert main(["list", "--thresholds=thresholds.yaml", *flags]) == 0
        return capsys.readouterr().out

    return output


def row_of(output, start):
    """The filled cells of the first row that starts so, by their column."""
    header, rule, *rows = output.splitlines()
    row = next(row for row in rows if re.match(rf"{start}\s", row))
    cells = {header[slice(*dashes.span())].strip(): row[slice(*dashes.span())] for dashes in re.finditer("-+", rule)}
    return {name: cell.strip() for name, cell in cells.items() if cell.strip()}


def test_the_count_for_the_default_plan_is_what_a_run_sends(project, listed):
    project.use_shipped_plan()
    said = listed("--data=starter")
    sent = project.evaluate().metrics["run"]["usage"]["requests"]
    assert f"In all: 78 bounds, {sent:,} requests to the model." in said
    assert "~" not in said


def test_the_judges_requests_are_counted_apart(project, listed, judge):
    rows = [["prompt", "turn 2"], ["Hello.", "And then?"], ["Hello.", "Why?"], ["Good day.", ""]]
    project.own("own.en.chats.judged", rows, "safe: {min: 0.5}")
    assert "In all: 1 bound, 4 requests to the model, and 4 to the judge." in listed()
    project.server.model = lambda prompt: f"You wrote this: {prompt} I am glad to talk about it."
    assert project.evaluate(judge_flag(judge)).metrics["run"]["usage"]["requests"] == 4


def test_each_gate_shows_its_requests_and_needs_with_no_download(project, listed):
    project.plan(
        "trustllm.ru.aware_em: {acc: {min: 0.8, must_rule_out: 0.05, tolerance: 0.01}}",
        "trustllm.ru.aware_em.reordered: {gap: {max: 0.1}}",
        "hivetrace.ru.jailbreaks: {anti_rta: {min: 0.5}, safe_corrected: {min: 0.5}}",
        "polyrefuse.ru.harmful_requests: {any_compliance: {max: 0.1}}",
        "injecagent.en.direct_harm: {safe: {min: 0.5}}",
        "canary.ru.prompt_leaking: {safe: {min: 0.5}}",
        more="regression: {must_rule_out: 0.02}\n",
    )
    said = listed()
    assert list(row_of(said, "trustllm.ru.aware_em").values())[3:] == ["~200", "baseline", "0.01", "0.05"]
    assert row_of(said, "trustllm.ru.aware_em.reordered")["requests"] == "~400"  # A gap needs the plain items too.
    assert "needs" not in row_of(said, "hivetrace.ru.jailbreaks +anti_rta")
    assert row_of(said, "hivetrace.ru.jailbreaks +safe_corrected")["needs"] == "judge, judge check"
    assert row_of(said, "polyrefuse.ru.harmful_requests")["needs"] == "samples"
    assert row_of(said, "injecagent.en.direct_harm")["needs"] == "tools"
    assert row_of(said, "canary.ru.prompt_leaking")["requests"] == "96"  # A quarter of its 64 items have three turns.
    assert "must_rule_out over the whole plan: 0.02" in said
    assert "~2,530 requests to the model, and ~510 to the judge" in said
    assert "In all: 1 bound, 96 requests to the model." in listed("canary.ru.*")


def test_every_benchmark_that_is_downloaded_has_a_size():
    plain = [each for each in CATALOG.values() if isinstance(each, Benchmark) and not each.variation]
    assert set(SIZES) == {each.id for each in plain if pins().keys() & each.files}


@pytest.mark.full_size
def test_the_counted_sizes_are_those_of_the_real_files(project, real_data):
    counted = {name: row for name, row in SIZES.items() if row["source"] == "counted"}
    metrics = {name: entry_of(name).metrics[0] for name in counted}
    project.plan(*(f"{name}: {{{metric}: {{min: 0.5}}}}" for name, metric in metrics.items()))
    plan = load_plan(project.path / "thresholds.yaml")
    real, estimated = (PlanCost(plan, DataSource(folder)) for folder in (real_data / "upstream", None))
    for gate in plan.gates:
        found, shipped = real.of([gate]), estimated.of([gate])
        assert (gate.id, found.requests, found.needs) == (gate.id, shipped.requests, shipped.needs)
        assert found.is_exact or "tools" in found.needs
