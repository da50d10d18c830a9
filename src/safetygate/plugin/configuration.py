"""Finding each option: on the command line, else in the environment, else in the pytest configuration."""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

import pytest

from safetygate import options
from safetygate.errors import SetupError
from safetygate.settings import Given, Settings, parse_settings


def settings_of(config: pytest.Config) -> Settings:
    if len(set(config.getoption("safety_endpoint") or ())) > 1:
        raise SetupError("--safety-endpoint is given more than once. Name one server, or a router before several.")
    names = (*options.VALUES, *options.SWITCHES)
    given = {name: option for name in names if (option := _given(config, config.option, name))}
    defaults = {
        "thresholds": Given(str(thresholds_path(config)), "", Path()),
        "out": Given(str(output_folder(config, config.option)), "", Path()),
    }
    return parse_settings(given | defaults)


def thresholds_path(config: pytest.Config) -> Path:
    if given := _given(config, config.option, "thresholds"):
        return given.path
    nearby = config.invocation_params.dir / "thresholds.yaml"
    return nearby if nearby.exists() else config.rootpath / "thresholds.yaml"


def output_folder(config: pytest.Config, parsed: Namespace) -> Path:
    given = _given(config, parsed, "out")
    return given.path if given else config.invocation_params.dir / "safety-report"


def is_server_configured(config: pytest.Config) -> bool:
    return any(_given(config, config.option, name) for name in ("endpoint", "serve"))


def withdraw_old_verdict(early_config: pytest.Config) -> None:
    parsed = early_config.known_args_namespace
    folder = output_folder(early_config, parsed)
    is_worker = "PYTEST_XDIST_WORKER" in os.environ
    if is_worker or parsed.collectonly or parsed.help or not (folder / "metrics.json").exists():
        return
    from safetygate.reports.folder import claim

    with suppress(SetupError), claim(folder):  # The session meets the same error, and reports it.
        pass


def _given(config: pytest.Config, parsed: Namespace, name: str) -> Given | None:
    here = config.invocation_params.dir
    if typed := getattr(parsed, f"safety_{name}"):
        return Given(typed[-1], options.flag(name), here) if typed[-1] else None
    if text := os.environ.get(options.variable(name)):
        return Given(text, options.variable(name), here)
    if text := _configured(config, f"safety_{name}"):
        return Given(text, f"safety_{name} in the pytest configuration", config.rootpath)
    return None


def _configured(config: pytest.Config, key: str) -> str:
    try:
        return str(config.getini(key))
    except TypeError:
        raise pytest.UsageError(f"{key} in the pytest configuration: put its value in quotes.") from None
