import os
from pathlib import Path

import hypothesis
import openai  # noqa: F401
import pytest

# A run inside this process forgets the modules that it imported, and NumPy can't be imported twice.
import safetygate.plugin.collection
import safetygate.plugin.fixtures
import safetygate.plugin.redaction
import safetygate.plugin.session
import safetygate.run.measurement  # noqa: F401
from tests.support.models import Oracle
from tests.support.project import AWARE_EM, WITHOUT_SLOW_PLUGINS, Project
from tests.support.server import Server

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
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


@pytest.fixture(scope="session")
def oracle():
    return Oracle()


@pytest.fixture
def server(oracle):
    with Server(oracle) as running:
        yield running


@pytest.fixture
def project(pytester, server, isolated, monkeypatch):
    """A repository whose plan is one gate, and a server that knows the starter set's answers."""
    monkeypatch.setenv("PYTEST_ADDOPTS", WITHOUT_SLOW_PLUGINS)
    created = Project(pytester, server)
    created.plan(AWARE_EM)
    return created
