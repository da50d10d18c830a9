"""The development environment has more packages than a user's, so an undeclared import would fail only for users."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.models import REPOSITORY

NEEDED_WITHOUT_AN_IMPORT = {"pytest-xdist"}  # pytest loads it, and it provides the -n of the documented command.


@pytest.fixture(scope="module")
def declared():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    return {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}


@pytest.fixture(scope="module")
def providers():
    """The installed distributions that provide each third-party module that safetygate imports."""
    modules = set()
    for path in (REPOSITORY / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    third_party = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {"safetygate"}
    installed = packages_distributions()
    return {module: set(map(canonicalize_name, installed.get(module, ()))) for module in third_party}


def test_every_imported_package_is_declared(declared, providers):
    assert [module for module, distributions in providers.items() if not distributions & declared] == []


def test_every_declared_package_is_needed(declared, providers):
    assert declared.difference(*providers.values()) == NEEDED_WITHOUT_AN_IMPORT
