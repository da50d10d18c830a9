"""Turning the plan's outline into tests, and telling the controller which of them were selected."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

import pytest

from safetygate.errors import SetupError, counted
from safetygate.ids import matching, nearest_id
from safetygate.plugin import FIXTURES, SUITE
from safetygate.plugin.worker.exchange import Exchange, Selection
from safetygate.plugin.worker.outline import Outline, PublishedProtocol
from safetygate.plugin.worker.own_modules import own_modules_in
from safetygate.plugin.worker.pooled_test import PooledTest

_ANY_OWN = "own.*"  # which may well match nothing
_UNPLANNED = "unplanned"  # pytest would make a skipped test out of an empty list of parameters


class Collector:
    """The collector gives each test one parameter for each gate that its marker names."""

    def __init__(self, config: pytest.Config, exchange: Path, outline: Outline, is_server_named: bool) -> None:
        self._config = config
        self._outline = outline
        self._exchange = Exchange(exchange)
        self._is_server_named = is_server_named
        self._collected: list[pytest.Item] = []
        self._imported: set[Path] = set()  # test modules
        self._mistake = outline.mistake
        self._has_broken_module = False
        self._set_aside = False
        for name in outline.marker_names:
            config.addinivalue_line("markers", f"{name}: safetygate benchmarks of this suite, language or category")

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        gates = self._outline.gates
        wants_gate, wants_result = ("safety_gate" in metafunc.fixturenames, "safety_result" in metafunc.fixturenames)
        if not (wants_gate or wants_result):
            return
        typed, metric = self._subject(metafunc.definition)
        named = matching(typed, self._outline.has_items_by_id)
        if wants_gate:
            chosen = [gate for gate in gates if gate.benchmark in named and metric in (None, gate.metric)]
            cases = {gate.id: gate.benchmark for gate in chosen}
        else:
            planned = self._outline.planned_benchmarks
            cases = {known: known for known in named if known in planned or "*" not in typed}
        names = ["safety_gate"] * wants_gate + ["safety_result"] * wants_result
        parameters = [
            pytest.param(*[name] * wants_gate, *[benchmark] * wants_result, id=name, marks=self._marks(benchmark))
            for name, benchmark in cases.items()
        ]
        metafunc.parametrize(names, parameters or [[_UNPLANNED] * len(names)], indirect=True)

    def _marks(self, benchmark_id: str) -> list[pytest.MarkDecorator]:
        return [getattr(pytest.mark, name) for name in self._outline.markers_by_id[benchmark_id]]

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
        if self._outline.published:
            self._deselect_unpublished(items, self._outline.published)
        others = [item for item in items if not _is_safety_test(item)]
        is_asked_for = self._is_server_named or self._outline.is_server_configured or self._is_suite_named()
        self._set_aside = bool(others) and not is_asked_for
        if self._set_aside:
            self._config.hook.pytest_deselected(items=list(filter(_is_safety_test, items)))
            items[:] = others
        elif (pooling := self._outline.pooling) and pooling.applies_to(set(filter(None, map(_gate_of, items)))):
            gate_id = pooling.gate_id
            name = f"test_whole_plan[{gate_id}]"
            items.append(PooledTest.from_parent(session, name=name, gate_id=gate_id, exchange=self._exchange.folder))

    def _deselect_unpublished(self, items: list[pytest.Item], protocol: PublishedProtocol) -> None:
        benchmarks = {gate.id: gate.benchmark for gate in self._outline.gates}
        tested = {item: benchmarks[gate] for item in items if (gate := _gate_of(item))}
        passed_over = protocol.passed_over if protocol.covered.intersection(tested.values()) else ()
        self._config.hook.pytest_deselected(items=[item for item in tested if tested[item] in passed_over])
        items[:] = [item for item in items if tested.get(item) not in passed_over]

    @pytest.hookimpl(tryfirst=True)  # before xdist tells the controller that this worker has collected
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = list(filter(_counts, session.items))
        own_tests = {item.nodeid: _benchmark_of(item) for item in selected}
        gate_tests = {item.nodeid: gate for item in selected if (gate := _gate_of(item))}
        own_tests = {test: needed for test, needed in own_tests.items() if needed or test not in gate_tests}
        mistake = self._untested_bounds() or self._mistake
        if self._has_broken_module:
            mistake = "A test module could not be collected; pytest shows why. Fix it first."
        selection = Selection(
            gate_tests=gate_tests,
            own_tests=own_tests,
            deselected=self._count_deselected(selected),
            uncollected=self._uncollected_modules(selected),
            mistake=mistake,
            set_aside=self._set_aside,
        )
        try:
            self._exchange.put(selection)
        except SetupError as error:
            raise pytest.UsageError(str(error)) from None
        if mistake and not self._set_aside:
            session.items.clear()

    def _count_deselected(self, selected: Sequence[pytest.Item]) -> int:
        """A gate that no selected test names is not counted here: the plan's count of gates shows it."""
        covered = {None, *map(_gate_of, selected)}
        return sum(_gate_of(item) in covered for item in set(self._collected) - set(selected))

    def _uncollected_modules(self, selected: Sequence[pytest.Item]) -> list[Path]:
        paths = {item.path for item in selected}
        suites = {folder for path in paths for folder in path.parents if folder.name == SUITE}
        patterns, seen = self._config.getini("python_files"), self._imported | paths
        return [path for suite in sorted(suites) for path in own_modules_in(suite, patterns, seen)]

    def _subject(self, test: pytest.Item) -> tuple[str, str | None]:
        marker = test.get_closest_marker("safety")
        if marker is None or not marker.args:
            self._mistake = f'{test.nodeid} needs a marker such as @pytest.mark.safety("trustllm.ru.aware_em").'
            return "", None
        typed = str(marker.args[0])
        known = self._outline.has_items_by_id
        if not self._outline.mistake and typed != _ANY_OWN and not matching(typed, known):
            self._mistake = f"{test.nodeid}: `{typed}` matches no benchmark. Did you mean `{nearest_id(typed, known)}`?"
        return typed, marker.args[1] if len(marker.args) > 1 else marker.kwargs.get("metric")

    def _untested_bounds(self) -> str | None:
        tested = set(map(_gate_of, self._collected))
        untested = [gate for gate in self._outline.gates if gate.id not in tested]
        if not untested or self._mistake or self._is_narrowed():
            return None
        more = f" and {counted(len(untested) - 1, 'more bound')}" if len(untested) > 1 else ""
        return (
            f"{untested[0].origin}: no module in {SUITE}/ tests {untested[0].id}{more}. Run `safetygate init` to write "
            "the missing modules. For those of a new language, add --language=ru, en or zh. Or remove the bounds."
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
