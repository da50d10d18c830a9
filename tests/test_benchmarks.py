"""The docs' figures come from these commands, which nothing else runs."""

import importlib
import pkgutil

import pytest

import benchmarks


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(benchmarks.__path__)])
def test_a_benchmark_still_imports_and_says_what_it_is(name):
    assert importlib.import_module(f"benchmarks.{name}").__doc__
