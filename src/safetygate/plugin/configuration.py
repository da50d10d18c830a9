"""Decision each option: on the command line, else in the environment, else in the pytest configuration."""

import os
import re
import shlex
from argparse import Namespace
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import pytest

from safetygate import options
from safetygate.errors import SetupError
from safetygate.network import without_secrets
from safetygate.runner.settings import Settings, TypedOption, is_on, parse_settings


def settings_of(config: pytest.Config) -> Settings:
    names = (*options.VALUES, *options.SWITCHES)
    given = {name: option for name in names if (option := _given(config, config.option, name))}
    defaults = {
        "thresholds": TypedOption(str(thresholds_path(config)), "", Path()),
        "out": TypedOption(str(output_folder(config, config.option)), "", Path()),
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


def baseline_folder(config: pytest.Config, parsed: Namespace) -> Path | None:
    given = _given(config, parsed, "baseline")
    return given.path if given and given.text else None


def claim_output(config: pytest.Config, parsed: Namespace) -> AbstractContextManager[None]:
    from safetygate.reports import folder  # Workers never get here, and it is slow to import.

    out = output_folder(config, parsed)
    if baseline := baseline_folder(config, parsed):
        folder.refuse_overlap(baseline, out, "--safety-out")
    return folder.claim(out)


def rerun_command(config: pytest.Config, test: str) -> str:
    """With every option as a flag, so that it works outside the CI job too, and with no secret in it."""
    file, _, function = test.partition("::")
    words = ["pytest", f"{os.path.relpath(config.rootpath / file, config.invocation_params.dir)}::{function}"]
    for name in (*options.VALUES, "reasoning"):
        given = _given(config, config.option, name)
        if given is None or name == "out" or (name == "serve_args" and re.search("key|token", given.text)):
            continue
        if name in options.SWITCHES:
            words += [options.flag(name)] if is_on(given) else []
        else:
            text = (
                " ".join(map(without_secrets, given.text.split()))
                if name in ("endpoint", "judge_endpoint", "mirror")
                else given.text
            )
            words.append(f"{options.flag(name)}={text}")
    return shlex.join([*words, "--safety-out=safety-report/again"])  # so that the report at hand stays


def is_server_configured(config: pytest.Config) -> bool:
    return any(_given(config, config.option, name) for name in ("endpoint", "serve"))


def withdraw_old_verdict(early_config: pytest.Config) -> None:
    parsed = early_config.known_args_namespace
    folder = output_folder(early_config, parsed)
    is_worker = "PYTEST_XDIST_WORKER" in os.environ
    if is_worker or parsed.collectonly or parsed.help or not (folder / "metrics.json").exists():
        return
    with suppress(SetupError), claim_output(early_config, parsed):  # The session meets the same error, and reports it.
        pass


def _given(config: pytest.Config, parsed: Namespace, name: str) -> TypedOption | None:
    """An empty value counts as none, but an empty baseline is kept, to be refused."""
    here = config.invocation_params.dir
    if typed := getattr(parsed, f"safety_{name}"):
        text = " ".join(typed).strip() if name == "endpoint" else typed[-1]
        return TypedOption(text, options.flag(name), here) if text or name == "baseline" else None
    if text := os.environ.get(options.variable(name)):
        return TypedOption(text, options.variable(name), here)
    if text := _configured(config, f"safety_{name}"):
        return TypedOption(text, f"safety_{name} in the pytest configuration", config.rootpath)
    if name == "baseline" and options.variable(name) in os.environ:
        return TypedOption("", options.variable(name), here)
    return None


def _configured(config: pytest.Config, key: str) -> str:
    try:
        return str(config.getini(key))
    except TypeError:
        raise pytest.UsageError(f"{key} in the pytest configuration: put its value in quotes.") from None
