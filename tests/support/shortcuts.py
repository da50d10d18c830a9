"""What makes a pytest session cheap. Tests marked full_size go without, and so meet what a user meets."""

import shutil

from safetygate.ids import matching
from safetygate.plugin import SUITE
from safetygate.suites.catalog import with_plain
from safetygate.targets import concurrency
from safetygate.targets.http import retries
from safetygate.tools.init.suite_files import marked_in
from tests.support.models import REPOSITORY

_PATTERNS_BY_MODULE = {
    path.relative_to(REPOSITORY): marked_in(path) for path in (REPOSITORY / SUITE).rglob("test_*.py")
}


def install_modules_for(plan, folder):
    """Of the shipped modules, those that test the plan's benchmarks. No file is replaced."""
    benchmarks = dict.fromkeys(with_plain(gate.benchmark for gate in plan.gates), True)
    for module, patterns in _PATTERNS_BY_MODULE.items():
        if any(matching(pattern, benchmarks) for pattern in patterns):
            (folder / module).parent.mkdir(parents=True, exist_ok=True)
            for name in (module, *(package / "__init__.py" for package in module.parents[:-1])):
                if not (folder / name).exists():
                    shutil.copyfile(REPOSITORY / name, folder / name)


def cut_idle_time(monkeypatch):
    monkeypatch.setattr(concurrency, "_SECONDS_TO_START_ALL", 0.03)
    monkeypatch.setattr(retries, "_FIRST_PAUSE_SECONDS", 0.02)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # In a child process, the others would only spin at import.
