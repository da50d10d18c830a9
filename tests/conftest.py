import gc
import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import hypothesis
import pytest
import scipy.stats  # noqa: F401
from playwright.sync_api import sync_playwright

# A run inside this process forgets the modules that it imported, and NumPy can't be imported twice.
import safetygate.cli.main
import safetygate.plugin.controller.session
import safetygate.plugin.own_tests.openai_client
import safetygate.plugin.own_tests.output
import safetygate.plugin.own_tests.results
import safetygate.plugin.worker.collection
import safetygate.plugin.worker.redaction  # noqa: F401
from tests.support.judges import RUDE, proven, verdict
from tests.support.models import Oracle
from tests.support.project import AWARE_EM, WITHOUT_SLOW_PLUGINS, Project
from tests.support.server import Server
from tests.support.shortcuts import cut_idle_time

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
gc.freeze()  # Each run inside this process would otherwise search all that was imported for garbage.
gc.set_threshold(50_000)
_REAL_DATA = os.environ.get("SAFETYGATE_TEST_DATA")


@pytest.fixture(scope="session")
def real_data():
    if not _REAL_DATA:
        pytest.skip("SAFETYGATE_TEST_DATA does not name a folder with the real benchmark files")
    return Path(_REAL_DATA).resolve()


@pytest.fixture
def isolated(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("SAFETYGATE_", "PYTEST_XDIST", "GITHUB_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SAFETYGATE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CI", "true")  # pytest says more there, and that is where the gate runs.


@pytest.fixture(scope="session")
def oracle():
    return Oracle()


@pytest.fixture
def server(oracle):
    with Server(oracle) as running:
        yield running


@pytest.fixture
def project(pytester, server, isolated, monkeypatch, request):
    """A repository whose plan is one gate, and a server that knows the starter set's answers."""
    monkeypatch.setenv("PYTEST_ADDOPTS", WITHOUT_SLOW_PLUGINS)
    takes_shortcuts = not request.node.get_closest_marker("full_size")
    if takes_shortcuts:
        cut_idle_time(monkeypatch)
    created = Project(pytester, server, takes_shortcuts)
    created.plan(AWARE_EM)
    return created


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Calls `make` to fill `folder`, or copies what it made for an earlier test that gave the same key."""
    copies = {}

    def provide(key, folder, make):
        if key in copies:
            shutil.copytree(copies[key], folder)
        else:
            make()
            copies[key] = shutil.copytree(folder, tmp_path_factory.mktemp("made") / "folder")

    return provide


@pytest.fixture
def open_page():
    """Opens a file in Chromium, and fails the test on any console error or request.

    Call it after the test's runs: Playwright's event loop keeps another from starting in this thread.
    """
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no chromium on PATH, and CHROMIUM names none")
    faults = []
    with ExitStack() as stack:

        @cache
        def browser():
            return stack.enter_context(sync_playwright()).chromium.launch(executable_path=program)

        def open_file(path, **settings):
            page = browser().new_page(offline=True, **settings)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            address = path.as_uri()  # pytest-html adds a query to it, which a reload keeps.
            page.on("request", lambda request: request.url.partition("?")[0] == address or faults.append(request.url))
            page.goto(address)
            return page

        yield open_file
    assert faults == []


@pytest.fixture
def judge():
    with Server(proven(lambda asked: verdict(RUDE in asked))) as running:
        running.listing = [{"id": "judge", "root": "/judges/large"}]
        yield running
