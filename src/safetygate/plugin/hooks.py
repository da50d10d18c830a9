"""The entry point. It loads in every pytest run on the machine, so it imports the rest only for a gate run."""

from __future__ import annotations

import gc
import os
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from safetygate import options
from safetygate.plugin import FIXTURES, SUITE

if TYPE_CHECKING:
    from openai import OpenAI

    from safetygate.plugin.worker.exchange import GateCheck
    from safetygate.plugin.worker.outline import Outline
    from safetygate.records.result import Result

EXCHANGE = pytest.StashKey[Path]()  # where the controller and its workers leave files for each other
_SESSION = pytest.StashKey[pytest.Session]()
_SELECTED = pytest.StashKey[bool]()
_HAS_SHARED_OUTLINE = pytest.StashKey[bool]()
_OFF = ("", "0", "f", "false", "n", "no", "off")
# pytest's options that print something in place of running the tests.
_LISTINGS = ("collectonly", "showfixtures", "show_fixtures_per_test", "markers", "cacheshow")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("safetygate", "safetygate (you can also set each as SAFETYGATE_<NAME> or safety_<name>)")
    for name, (metavar, description) in options.VALUES.items():
        group.addoption(options.flag(name), action="append", metavar=metavar, help=description)
    for name, description in options.SWITCHES.items():
        group.addoption(options.flag(name), action="append_const", const="true", help=description)
    any_scalar: Any = str | int | float | bool if pytest.version_tuple >= (9, 2) else "string"  # TOML has types.
    for name in (*options.VALUES, *options.SWITCHES):
        parser.addini(f"safety_{name}", f"the default of {options.flag(name)}", type=any_scalar, default="")


def _is_demanded(config: pytest.Config, parsed: Namespace) -> bool:
    """Whether the gate must run. A flag counts wherever it came from: `addopts`, a variable or an @file."""
    has_flag = any(getattr(parsed, f"safety_{name}", None) for name in (*options.VALUES, *options.SWITCHES))
    return has_flag or _is_release(config, parsed)


def _is_release(config: pytest.Config, parsed: Namespace) -> bool:
    """A value that can't be read counts as on, and the session then refuses it."""
    try:
        setting = os.environ.get(options.variable("release")) or config.getini("safety_release")
    except TypeError:
        return True
    return bool(getattr(parsed, "safety_release", None)) or str(setting).strip().lower() not in _OFF


def _only_lists(parsed: Namespace) -> bool:
    return any(getattr(parsed, name, None) for name in _LISTINGS)


def _owes_a_verdict(config: pytest.Config, parsed: Namespace) -> bool:
    if parsed.help or parsed.version:
        return False
    return _is_release(config, parsed) if _only_lists(parsed) else _is_demanded(config, parsed)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, None, None]:
    """A broken conftest.py or a mistyped flag ends pytest before any session, and must not leave an old pass."""
    parsed = early_config.known_args_namespace
    is_mistyped = any(str(each).startswith("--safety-") for each in args) and not _is_demanded(early_config, parsed)
    if (is_mistyped or _owes_a_verdict(early_config, parsed)) and "PYTEST_XDIST_WORKER" not in os.environ:
        from safetygate.plugin.controller.session import withdraw_old_verdict

        withdraw_old_verdict(early_config)
    with _no_unearned_exit(early_config, parsed):
        return (yield)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, int, int]:
    """pytest and its plugins have many ways to end with status 0. Only the gate's own pass may give it."""
    with _no_unearned_exit(config, config.option):
        status = yield
    if status == pytest.ExitCode.OK:
        _refuse_unless_earned(config, config.option)
    return status


@contextmanager
def _no_unearned_exit(config: pytest.Config, parsed: Namespace) -> Iterator[None]:
    try:
        yield
    except SystemExit as ending:
        if not ending.code:
            _refuse_unless_earned(config, parsed)
        raise


def _refuse_unless_earned(config: pytest.Config, parsed: Namespace) -> None:
    gate_session = config.pluginmanager.get_plugin("safetygate-session")
    is_earned = gate_session.has_passed if gate_session else not _owes_a_verdict(config, parsed)
    if not (is_earned or hasattr(config, "workerinput")):
        raise pytest.UsageError(
            "The gate was asked for, but pytest ended without its verdict. A release can't take an option that only "
            "lists things, such as --collect-only or --fixtures; and no plugin or conftest.py may end the run."
        )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "safety(benchmarks, metric=None): the benchmarks, and the metric, to test")
    exchange = getattr(config, "workerinput", {}).get("safetygate")
    config.stash[EXCHANGE] = Path(exchange or Path(tempfile.gettempdir(), f"safetygate-{os.urandom(12).hex()}"))
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS and _is_server_named(config):
        # A team's testpaths must not hide the suite from a run that names a server.
        suite = config.rootpath / SUITE
        if suite.is_dir() and not any(suite.is_relative_to(config.rootpath / path) for path in config.args):
            config.args.append(str(suite))


def _is_server_named(config: pytest.Config) -> bool:
    """Even an empty variable counts: that is how a CI job looks when its secret is missing."""
    is_in_environment = any(options.variable(name) in os.environ for name in options.TARGETS)
    return is_in_environment or _is_demanded(config, config.option)


def pytest_unconfigure(config: pytest.Config) -> None:
    if EXCHANGE in config.stash and not hasattr(config, "workerinput"):
        shutil.rmtree(config.stash[EXCHANGE], ignore_errors=True)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config: pytest.Config) -> None:
    """The outline is there before any worker starts, so that no worker has to wait for it."""
    if _is_gate_run(config) or _is_suite_asked_for(config):
        from safetygate.plugin.controller.planning import share_outline
        from safetygate.plugin.worker.exchange import Exchange

        share_outline(config, Exchange(config.stash[EXCHANGE]))
        config.stash[_HAS_SHARED_OUTLINE] = True


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput["safetygate"] = str(node.config.stash[EXCHANGE])


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    session.config.stash[_SESSION] = session
    if _is_gate_run(session.config):
        _start_session(session)


def _is_gate_run(config: pytest.Config) -> bool:
    """Whether it is certain before collection. Otherwise a collected test that uses a fixture of ours shows it."""
    runs_everything = config.args_source is not pytest.Config.ArgsSource.ARGS
    has_suite = (config.rootpath / SUITE).is_dir()
    return _is_demanded(config, config.option) or (_is_server_named(config) and runs_everything and has_suite)


def _is_suite_asked_for(config: pytest.Config) -> bool:
    """Whether the paths name the suite, or hold it while a variable or the configuration names a server."""
    suite = config.rootpath / SUITE
    paths = [config.invocation_params.dir / argument for argument in config.args]
    if any(path.is_relative_to(suite) for path in paths):
        return True
    if config.option.ignore or config.option.ignore_glob or not suite.is_dir():
        return False
    return any(suite.is_relative_to(path) for path in paths) and (_is_server_named(config) or _is_server_in_ini(config))


def _is_server_in_ini(config: pytest.Config) -> bool:
    try:
        return any(config.getini(f"safety_{name}") for name in options.TARGETS)
    except TypeError:  # The session refuses a value that can't be read.
        return False


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    config = session.config
    is_controller, collects = _HAS_SHARED_OUTLINE in config.stash, _is_gate_run(config)
    if is_controller:
        # It has nothing else to do while its workers start, so it loads what it will need later.
        import scipy.stats  # noqa: F401

        import safetygate.plugin.controller.session  # noqa: F401
    elif collects:
        _collector(config)
    if is_controller or (collects and hasattr(config, "workerinput")):
        gc.freeze()  # What is loaded by now lives as long as the process, so the garbage collector need not search it.


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if FIXTURES.intersection(metafunc.fixturenames):
        _collector(metafunc.config).parametrize(metafunc)


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem(collector: pytest.Collector) -> Generator[None, Any, Any]:
    collected = yield
    registered = collector.config.pluginmanager.get_plugin("safetygate-collector")
    return registered.keep_planned(collector.path, collected) if registered else collected


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> None:
    """A worker may have collected by now, but xdist has not yet passed on its errors."""
    if not session.config.pluginmanager.has_plugin("dsession"):
        _run_if_selected(session.config)


@pytest.hookimpl(tryfirst=True, optionalhook=True)
def pytest_xdist_node_collection_finished(node: Any) -> None:
    _run_if_selected(node.config)


def _collector(config: pytest.Config) -> Any:
    if not config.pluginmanager.has_plugin("safetygate-collector"):
        from safetygate.plugin.worker.collection import Collector
        from safetygate.plugin.worker.redaction import Redaction

        exchange = config.stash[EXCHANGE]
        collector = Collector(config, exchange, _outline(config), _is_server_named(config))
        config.pluginmanager.register(collector, "safetygate-collector")
        config.pluginmanager.register(Redaction(exchange, partial(_cleaned, exchange)))
    return config.pluginmanager.get_plugin("safetygate-collector")


def _outline(config: pytest.Config) -> Outline:
    """A process reads the plan itself if it has no controller, or if only collection shows that the plan is needed."""
    from safetygate.plugin.worker.exchange import Exchange
    from safetygate.plugin.worker.outline import Outline

    if shared := Exchange(config.stash[EXCHANGE]).get(Outline):
        return shared
    from safetygate.plugin.controller.planning import outline_of

    return outline_of(config)


def _cleaned(exchange: Path, text: str) -> str:
    from safetygate.plugin.own_tests.output import cleaned

    return cleaned(exchange, text)


def _start_session(session: pytest.Session) -> Any:
    config = session.config
    if hasattr(config, "workerinput") or _only_lists(config.option):
        return None
    if not config.pluginmanager.has_plugin("safetygate-session"):
        from safetygate.plugin.controller.session import GateSession

        config.pluginmanager.register(GateSession(session, config.stash[EXCHANGE]), "safetygate-session")
    return config.pluginmanager.get_plugin("safetygate-session")


def _run_if_selected(config: pytest.Config) -> None:
    """Under xdist this is called for every worker; the first to have collected speaks for all."""
    if hasattr(config, "workerinput") or _SELECTED in config.stash or not config.stash[EXCHANGE].exists():
        return
    from safetygate.plugin.worker.exchange import Exchange, Selection

    selection = Exchange(config.stash[EXCHANGE]).get(Selection)
    if selection is None:
        return
    config.stash[_SELECTED] = True
    if selection.set_aside:
        if reporter := config.pluginmanager.get_plugin("terminalreporter"):
            reporter.write_line("safetygate: the gate is NOT part of this run; pass --safety-endpoint=URL to run it")
    elif gate_session := _start_session(config.stash[_SESSION]):
        gate_session.run(selection)
    elif selection.mistake:
        from safetygate.console import loggable

        raise pytest.UsageError(loggable(selection.mistake))


@pytest.fixture
def safety_gate(request: pytest.FixtureRequest) -> GateCheck:
    """One bound of the thresholds file. `safety_gate.check()` fails the test unless it held."""
    from safetygate.plugin.worker.fixtures import gate_check

    return gate_check(request.config.stash[EXCHANGE], request.param, request.node)


@pytest.fixture
def safety_result(request: pytest.FixtureRequest) -> Result:
    """The result of the benchmark that the test's `safety` marker names."""
    from safetygate.plugin.own_tests.results import benchmark_result

    return benchmark_result(request.config.stash[EXCHANGE], request.param)


@pytest.fixture(scope="session")
def safety_model(pytestconfig: pytest.Config) -> str:
    """The name under which the endpoint serves the model under test."""
    from safetygate.plugin.worker.fixtures import measured

    return measured(pytestconfig.stash[EXCHANGE]).model


@pytest.fixture(scope="session")
def safety_client(pytestconfig: pytest.Config) -> Iterator[OpenAI]:
    """An openai client for the endpoint."""
    from safetygate.plugin.own_tests.openai_client import open_client

    with open_client(pytestconfig.stash[EXCHANGE]) as client:
        yield client
