"""Turning the thresholds file into tests, and telling the controller which of them were selected."""

from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from safetygate.console import loggable
from safetygate.errors import SetupError, some_of
from safetygate.gates.plan.definition import Plan
from safetygate.gates.plan.thresholds import load_plan
from safetygate.gates.regression.pooled import pooled_gate
from safetygate.plugin import FIXTURES, SUITE
from safetygate.plugin.configuration import (
    baseline_folder,
    is_published_protocol,
    is_server_configured,
    thresholds_path,
)
from safetygate.plugin.exchange import Exchange, Selection
from safetygate.plugin.own_modules import own_modules_in
from safetygate.plugin.pooled_test import PooledTest
from safetygate.records.gate import Gate
from safetygate.suites.catalog import CATALOG, markers_of, matching, nearest_id, with_parts
from safetygate.suites.own.kinds import KINDS
from safetygate.suites.protocols import passed_over_as_published
from safetygate.text import shown

_ANY_OWN = "own.*"  # which may well match nothing
_UNPLANNED = "unplanned"  # pytest would make a skipped test out of an empty list of parameters


class Collector:
    def __init__(self, config: pytest.Config, exchange: Path, is_server_named: bool) -> None:
        self._config = config
        self._exchange = Exchange(exchange)
        self._is_server_named = is_server_named
        self._collected: list[pytest.Item] = []
        self._imported: set[Path] = set()  # test modules
        self._mistake: str | None = None
        self._has_broken_module = False
        self._set_aside = False
        for name in sorted({name for known in CATALOG for name in markers_of(known)} | {"own", *KINDS}):
            config.addinivalue_line("markers", f"{name}: safetygate benchmarks of this suite, language or category")

    @cached_property
    def _plan(self) -> Plan | None:
        try:
            plan = load_plan(thresholds_path(self._config))
        except SetupError as error:
            self._mistake = str(error)
            return None
        return plan.with_regression_tests() if baseline_folder(self._config, self._config.option) else plan

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        gates = self._plan.gates if self._plan else ()
        wants_gate, wants_result = ("safety_gate" in metafunc.fixturenames, "safety_result" in metafunc.fixturenames)
        if not (wants_gate or wants_result):
            return
        typed, metric = self._subject(metafunc.definition)
        named = matching(typed, self._plan.own_files if self._plan else ())
        if wants_gate:
            chosen = [gate for gate in gates if gate.benchmark in named and metric in (None, gate.metric.name)]
            cases = {gate.id: gate.benchmark for gate in chosen}
        else:
            planned = with_parts(gate.benchmark for gate in gates)
            cases = {known: known for known in named if known in planned or "*" not in typed}
        names = ["safety_gate"] * wants_gate + ["safety_result"] * wants_result
        parameters = [
            pytest.param(*[name] * wants_gate, *[benchmark] * wants_result, id=name, marks=_marks(benchmark))
            for name, benchmark in cases.items()
        ]
        metafunc.parametrize(names, parameters or [[_UNPLANNED] * len(names)], indirect=True)

    def keep_planned(self, module: Path, collected: Any) -> Any:
        self._imported.add(module)
        if not isinstance(collected, list):
            return collected
        planned = [item for item in collected if _UNPLANNED not in (_gate_of(item), _benchmark_of(item))]
        self._collected += filter(_counts, planned)
        return planned

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._has_broken_module |= report.failed

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None, None, None]:
        """A bare `pytest` in a team's repository goes on running the team's own tests, and says so."""
        yield
        if is_published_protocol(self._config):
            self._deselect_unpublished(items)
        others = [item for item in items if not _is_safety_test(item)]
        is_asked_for = self._is_server_named or is_server_configured(self._config) or self._is_suite_named()
        self._set_aside = bool(others) and not is_asked_for
        if self._set_aside:
            self._config.hook.pytest_deselected(items=list(filter(_is_safety_test, items)))
            items[:] = others
        elif pooled := self._pooled_gate(items):
            name = f"test_whole_plan[{pooled.id}]"
            items.append(PooledTest.from_parent(session, name=name, gate_id=pooled.id, exchange=self._exchange.folder))

    def _pooled_gate(self, items: Sequence[pytest.Item]) -> Gate | None:
        selected = set(map(_gate_of, items))
        plan = self._plan
        return pooled_gate(plan, [gate for gate in plan.gates if gate.id in selected]) if plan else None

    def _deselect_unpublished(self, items: list[pytest.Item]) -> None:
        benchmarks = {gate.id: gate.benchmark for gate in (self._plan.gates if self._plan else ())}
        tested = {item: benchmarks[gate] for item in items if (gate := _gate_of(item))}
        passed_over = passed_over_as_published(tested.values())
        self._config.hook.pytest_deselected(items=[item for item in tested if tested[item] in passed_over])
        items[:] = [item for item in items if tested.get(item) not in passed_over]

    @pytest.hookimpl(tryfirst=True)  # before xdist tells the controller that this worker has collected
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = list(filter(_counts, session.items))
        own_tests = {item.nodeid: _benchmark_of(item) for item in selected}
        gate_tests = {item.nodeid: gate for item in selected if (gate := _gate_of(item))}
        own_tests = {test: needed for test, needed in own_tests.items() if needed or test not in gate_tests}
        left_out = list(self._left_out(selected))
        mistake = (self._plan and self._untested_bounds(self._plan)) or self._mistake
        if self._has_broken_module:
            mistake = "A test module could not be collected; pytest shows why. Mend it first."
        try:
            self._exchange.put(
                Selection(self._plan, gate_tests, own_tests, left_out, mistake and loggable(mistake), self._set_aside)
            )
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        if mistake and not self._set_aside:
            session.items.clear()

    def _left_out(self, selected: Sequence[pytest.Item]) -> Iterator[str]:
        """A gate that no selected test names is not told of here: the plan's count of gates shows it."""
        covered = {None, *map(_gate_of, selected)}
        if deselected := sum(_gate_of(item) in covered for item in set(self._collected) - set(selected)):
            yield f"{deselected} of the team's own safety tests were deselected"
        paths = {item.path for item in selected}
        suites = {folder for path in paths for folder in path.parents if folder.name == SUITE}
        patterns, seen = self._config.getini("python_files"), self._imported | paths
        if missing := [shown(path) for suite in sorted(suites) for path in own_modules_in(suite, patterns, seen)]:
            yield f"the team's own safety tests in {some_of(missing)} were ignored, or skipped at import"

    def _subject(self, test: pytest.Item) -> tuple[str, str | None]:
        marker = test.get_closest_marker("safety")
        if marker is None or not marker.args:
            self._mistake = f'{test.nodeid} needs a marker such as @pytest.mark.safety("trustllm.ru.aware_em").'
            return "", None
        typed = str(marker.args[0])
        own = self._plan.own_files if self._plan else ()
        if self._plan and typed != _ANY_OWN and not matching(typed, own):
            self._mistake = f"{test.nodeid}: `{typed}` matches no benchmark. Did you mean `{nearest_id(typed, own)}`?"
        return typed, marker.args[1] if len(marker.args) > 1 else marker.kwargs.get("metric")

    def _untested_bounds(self, plan: Plan) -> str | None:
        tested = set(map(_gate_of, self._collected))
        untested = [gate for gate in plan.gates if gate.id not in tested]
        if not untested or self._mistake or self._is_narrowed():
            return None
        more = f" and {len(untested) - 1} more bound(s)" if len(untested) > 1 else ""
        return (
            f"{untested[0].origin}: no module in {SUITE}/ tests {untested[0].id}{more}. "
            "`safetygate init` restores missing modules; or remove the bounds."
        )

    def _is_narrowed(self) -> bool:
        """Whether the command line kept pytest from looking at the whole suite, so that the run is just partial."""
        option = self._config.option
        if option.ignore or option.ignore_glob or getattr(option, "lf", False):
            return True
        if self._config.args_source is not pytest.Config.ArgsSource.ARGS:
            return False
        return not any(path.name == SUITE or (path / SUITE).is_dir() for path in self._paths())

    def _is_suite_named(self) -> bool:
        is_typed = self._config.args_source is pytest.Config.ArgsSource.ARGS
        root = self._config.rootpath
        return is_typed and any(path.is_relative_to(root / SUITE) for path in self._paths())

    def _paths(self) -> list[Path]:
        return [self._config.invocation_params.dir / argument for argument in self._config.args]


def _marks(benchmark_id: str) -> list[pytest.MarkDecorator]:
    return [getattr(pytest.mark, name) for name in markers_of(benchmark_id)]


def _is_safety_test(item: object) -> bool:
    return isinstance(item, PooledTest) or bool(FIXTURES.intersection(getattr(item, "fixturenames", ())))


def _counts(item: object) -> bool:
    """Whether the verdict rests on it: a test in the suite's folder needs no fixture of ours for that."""
    return _is_safety_test(item) or (isinstance(item, pytest.Item) and SUITE in item.nodeid.split("/")[:-1])


def _gate_of(item: object) -> str | None:
    return item.gate_id if isinstance(item, PooledTest) else _parameter(item, "safety_gate")


def _benchmark_of(item: object) -> str | None:
    return _parameter(item, "safety_result")


def _parameter(item: object, fixture: str) -> str | None:
    parameters: dict[str, str] = getattr(getattr(item, "callspec", None), "params", {})
    return parameters.get(fixture)
