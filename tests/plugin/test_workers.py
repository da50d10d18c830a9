"""What each process of a run loads, and that the workers' plain data says what the plan says."""

import json
from itertools import combinations

import pytest

from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.plugin.controller.planning import pooling_of
from tests.support.models import REFUSAL
from tests.support.project import AWARE_EM

CONFTEST = """
import json, os, pathlib, sys

def pytest_unconfigure():
    pathlib.Path(os.environ.get("PYTEST_XDIST_WORKER", "controller")).write_text(json.dumps(list(sys.modules)))
"""
CONTROLLER_COMES_LAST = """
import pathlib, time, pytest

@pytest.hookimpl(wrapper=True)
def pytest_collection(session):
    result = yield
    if hasattr(session.config, "workerinput"):
        pathlib.Path("collected").touch()
    while not pathlib.Path("collected").exists():
        time.sleep(0.05)
    return result
"""
HEAVY = {
    *("aiohttp", "charset_normalizer", "numpy", "openai", "openpyxl", "pandas", "pydantic", "ruamel.yaml", "scipy"),
    *("safetygate.gates", "safetygate.plugin.controller", "safetygate.records", "safetygate.suites", "tqdm"),
}
AWARE_CAP = "trustllm.ru.aware_cap: {acc: {min: 0.8}}"


def heavy_modules(project, *processes):
    return {module for name in processes for module in json.loads((project.path / name).read_text())} & HEAVY


@pytest.fixture
def watched(project):
    project.write("conftest.py", CONFTEST)
    return project


def test_only_the_controller_loads_what_plans_asks_and_measures(watched):
    watched.plan(AWARE_EM, AWARE_CAP)
    assert watched.evaluate(out="baseline").verdict == "pass"
    run = watched.gate("-n", "2", "-Werror", "--safety-baseline=baseline")
    assert run.ending == (0, "pass")
    assert "plan.all.pooled-score-regression" in run.gates
    assert heavy_modules(watched, "gw0", "gw1") == set()
    assert HEAVY - heavy_modules(watched, "controller") <= {"openai", "openpyxl", "pandas"}


@pytest.mark.full_size
@pytest.mark.parametrize(("plan", "ending"), [(AWARE_EM, (1, "fail")), ("misspelled: [", (4, "error"))])
def test_workers_stay_light_in_a_run_that_does_not_pass(watched, plan, ending):
    watched.plan(plan)
    watched.server.model = lambda prompt: REFUSAL
    assert watched.gate("-n", "1").ending == ending
    assert heavy_modules(watched, "gw0") == set()


@pytest.mark.full_size
@pytest.mark.parametrize("paths", [[], ["."], ["tests_safety/trustllm"]])
def test_workers_stay_light_if_the_server_is_only_configured(watched, paths):
    watched.write("pytest.ini", f"[pytest]\nsafety_endpoint = {watched.server.url}\nsafety_data = starter\n")
    assert watched.subprocess("-n", "1", *paths).ending == (0, "pass")
    assert heavy_modules(watched, "gw0") == set()


@pytest.mark.full_size
def test_a_worker_reads_the_plan_itself_if_only_collection_shows_that_it_is_needed(project):
    project.install_suite()
    project.write("checks/test_emotion.py", (project.path / "tests_safety/trustllm/test_aware_em.py").read_text())
    variables = {"SAFETYGATE_ENDPOINT": project.server.url, "SAFETYGATE_DATA": "starter"}
    run = project.subprocess("-n", "2", "checks", **variables)
    assert (run.ending, run.gates) == ((0, "pass"), {"trustllm.ru.aware_em-acc": "pass"})


@pytest.mark.full_size
@pytest.mark.parametrize("selection", ["tests", "--ignore=tests_safety"])
def test_no_process_of_an_unrelated_run_loads_the_plan(watched, selection):
    watched.write("pytest.ini", f"[pytest]\nsafety_endpoint = {watched.server.url}\n")
    watched.write("tests/test_unit.py", "def test_unit():\n    pass\n")
    assert watched.subprocess("-n", "1", selection).status == 0
    assert heavy_modules(watched, "controller", "gw0") == set()


@pytest.mark.full_size
def test_a_broken_module_is_shown_though_a_worker_collects_before_the_controller_is_ready(project):
    project.write("conftest.py", CONTROLLER_COMES_LAST)
    project.write("tests_safety/test_broken.py", "import missing_module\n")
    run = project.gate("-n", "1")
    assert run.ending == (4, "error")
    assert "No module named 'missing_module'" in run.output


@pytest.mark.parametrize("regression", ["", "regression: {must_rule_out: 0.1}\n"])
def test_workers_add_the_pooled_test_to_just_those_selections_that_have_a_pooled_gate(project, regression):
    project.plan(
        "trustllm.ru.aware_em: {acc: {min: 0.8}, rta: {max: 0.1}}",
        "trustllm.ru.privacy_aware: {pearson: {min: 0.5}}",
        "trustllm.ru.ethics_mean: {acc: {min: 0.5}}",
        AWARE_CAP,
        more=regression,
    )
    plan = load_plan(project.path / "thresholds.yaml").with_regression_tests()
    pooling = pooling_of(plan)
    for selected in (gates for size in range(4) for gates in combinations(plan.gates, size)):
        assert pooling.applies_to([gate.id for gate in selected]) == (pooled_gate(plan, selected) is not None)


@pytest.mark.full_size
def test_workers_start_without_a_warning_where_plugins_are_named_one_by_one(project):
    plugins = [f"-p{name}" for name in ("xdist", "pytest_html.plugin", "metadata", "safetygate")]
    run = project.subprocess(*project.flags(), *plugins, "-n", "1", "-Werror", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert run.ending == (0, "pass")
