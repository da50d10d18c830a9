"""What each process of a run loads."""

import pytest

CONFTEST = """
import os, pathlib, sys

def pytest_unconfigure():
    loaded = [name for name in ("aiohttp", "openai", "pandas", "scipy.stats") if name in sys.modules]
    pathlib.Path(os.environ.get("PYTEST_XDIST_WORKER", "controller")).write_text(" ".join(loaded))
"""


@pytest.mark.full_size
def test_only_the_controller_loads_what_asks_and_measures(project):
    project.write("conftest.py", CONFTEST)
    assert project.gate("-n", "2", "-Werror").ending == (0, "pass")
    loaded = [(project.path / name).read_text() for name in ("controller", "gw0", "gw1")]
    assert loaded == ["aiohttp scipy.stats", "", ""]


@pytest.mark.full_size
def test_workers_start_without_a_warning_where_plugins_are_named_one_by_one(project):
    plugins = [f"-p{name}" for name in ("xdist", "pytest_html.plugin", "metadata", "safetygate")]
    run = project.subprocess(*project.flags(), *plugins, "-n", "1", "-Werror", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    assert run.ending == (0, "pass")
