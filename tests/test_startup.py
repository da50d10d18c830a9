"""What each process of a run loads, and that a team's own tests notice none of the shortcuts."""

import json

CONFTEST = """
import json, os, pathlib, sys

def pytest_unconfigure():
    loaded = {name: type(module.__spec__.loader).__name__ for name, module in sys.modules.items() if name in WATCHED}
    name = os.environ.get("PYTEST_XDIST_WORKER", "controller")
    pathlib.Path(f"{name}.json").write_text(json.dumps([loaded, os.environ.get("PYTEST_ADDOPTS")]))

WATCHED = ("numpy", "scipy", "pandas", "openai", "aiohttp", "anyio", "conftest")
"""
OWN_TEST = "def test_own(safety_model):\n    assert len(safety_model) == 0\n"


def test_each_process_imports_only_what_it_uses_and_own_asserts_are_still_explained(project):
    project.plan("trustllm.ru.aware_em: {acc: {min: 0.8}}", "trustllm.ru.privacy_aware: {pearson: {min: 0.5}}")
    project.write("conftest.py", CONFTEST)
    project.write("tests_safety/test_own.py", OWN_TEST)
    options = "-p no:hypothesispytest -p no:huggingface_hub"
    run = project.subprocess(*project.flags(), "-n", "2", PYTEST_ADDOPTS=options)
    assert set(run.gates.values()) == {"pass"}
    assert "where 6 = len('tested')" in run.output

    controller, *workers = (
        json.loads((project.path / f"{name}.json").read_text()) for name in ("controller", "gw0", "gw1")
    )
    assert controller[0].keys() == {"aiohttp", "anyio", "conftest"}
    assert workers == [[{"anyio": "SourceFileLoader", "conftest": "AssertionRewritingHook"}, options]] * 2


def test_workers_start_without_a_warning_where_plugins_are_named_one_by_one(project):
    plugins = [f"-p{name}" for name in ("xdist", "pytest_html.plugin", "metadata", "safetygate")]
    run = project.subprocess(*project.flags(), *plugins, "-n", "1", "-Werror", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert run.ending == (0, "pass")


def test_a_slow_first_worker_does_not_hold_up_the_others_for_good(project):
    """The first waits for the second here, as it might for a lock or a download in a team's conftest.py."""
    conftest = """
import os, pathlib, time

name = os.environ.get("PYTEST_XDIST_WORKER", "controller")
pathlib.Path(name).write_text(str(os.nice(0)))
while name == "gw0" and not pathlib.Path("gw1").exists():
    time.sleep(0.05)
"""
    project.write("conftest.py", conftest)
    assert project.gate("-n", "2").ending == (0, "pass")
    controller, first, second = (int((project.path / name).read_text()) for name in ("controller", "gw0", "gw1"))
    assert (first, second) == (controller, min(controller + 10, 19))
