"""Finding each option: on the command line, else in the environment, else in the pytest configuration."""

import json
import os
import re
from argparse import Namespace
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

import pytest

from safetygate import options
from safetygate.errors import SetupError
from safetygate.network import without_secrets
from safetygate.records.run import Rerun
from safetygate.records.secrets import secrets_in, with_secrets_hidden
from safetygate.runner.settings import NEVER_EMPTY, Settings, TypedOption, is_on, parse_settings, refuse_empty
from safetygate.runs.formats import LABELS_FILE, METRICS_FILE
from safetygate.suites.protocols import PUBLISHED
from safetygate.text import shown


def settings_of(config: pytest.Config) -> Settings:
    _refuse_misspelled_variables()
    names = (*options.VALUES, *options.SWITCHES)
    typed = {name: option for name in names if (option := _typed_option(config, config.option, name))}
    for folder in (config.invocation_params.dir, config.rootpath):
        if (folder / LABELS_FILE).exists():
            typed.setdefault("labels", TypedOption(LABELS_FILE, options.flag("labels"), folder))
    return parse_settings(typed)


def thresholds_path(config: pytest.Config) -> Path:
    if option := _typed_option(config, config.option, "thresholds"):
        refuse_empty("thresholds", option)
        return option.path
    nearby = config.invocation_params.dir / "thresholds.yaml"
    return nearby if nearby.exists() else config.rootpath / "thresholds.yaml"


def output_folder(config: pytest.Config, parsed: Namespace) -> Path:
    option = _typed_option(config, parsed, "out")
    return option.path if option else config.invocation_params.dir / "safety-report"


def baseline_folder(config: pytest.Config, parsed: Namespace) -> Path | None:
    option = _typed_option(config, parsed, "baseline")
    return option.path if option and option.text else None


def rerun_of(config: pytest.Config, test_ids: Mapping[str, str], out: Path) -> Rerun:
    """With every option as a flag, so that it works outside the CI job too, and with no secret in it."""
    words: list[str] = []
    for name in (*options.VALUES, "reasoning", "router", "judge_skip_proof", "second_reader"):
        option = _typed_option(config, config.option, name)
        if option is None or name == "out" or (name == "serve_args" and re.search("key|token", option.text)):
            continue
        if name in options.SWITCHES:
            words += [options.flag(name)] if is_on(option) else []
        else:
            words.append(f"{options.flag(name)}={_shown_value(name, option.text, out)}")
    tests = {gate: _from_here(config, test) for gate, test in test_ids.items()}
    again = "safety-report/again" if shown(out) != "safety-report/again" else "safety-report/again/again"
    return Rerun(tests, _selection(config), [*words, f"--safety-out={again}"])  # The report at hand stays.


def _from_here(config: pytest.Config, test: str) -> str:
    file, _, function = test.partition("::")
    return f"{os.path.relpath(config.rootpath / file, config.invocation_params.dir)}::{function}"


def _selection(config: pytest.Config) -> list[str]:
    paths = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
    filters = {"-k": config.option.keyword, "-m": config.option.markexpr}
    return [*paths, *(word for flag, text in filters.items() if text for word in (flag, text))]


def _refuse_misspelled_variables() -> None:
    """Only near misses of those whose loss would weaken the gate unseen: a team may have others with our prefix."""
    prefix = options.variable("")
    for variable in (name for name in os.environ if name.upper().startswith(prefix)):
        for name in get_close_matches(variable[len(prefix) :].lower(), ("baseline", "thresholds", "release"), 1, 0.85):
            if options.variable(name) not in os.environ:
                raise SetupError(
                    f"{variable} is not an option. Did you mean {options.variable(name)}? If not, unset it."
                )


def _shown_value(name: str, text: str, out: Path) -> str:
    if name == "checkpoint":
        return ""  # The model may be another by then. An empty flag overrides a variable and the configuration too.
    if name == "system_prompt" and not text.startswith("@"):
        return f"@{shown(out / METRICS_FILE)}"
    if name in ("endpoint", "judge_endpoint", "mirror"):
        return " ".join(map(without_secrets, text.split()))
    if name.endswith("extra_body") and any(secrets_in(body := json.loads(text))):
        return json.dumps(with_secrets_hidden(body), ensure_ascii=False)
    return text


def is_published_protocol(config: pytest.Config) -> bool:
    option = _typed_option(config, config.option, "protocol")
    return option is not None and option.text.strip().lower() == PUBLISHED.name


def is_server_configured(config: pytest.Config) -> bool:
    return any(_typed_option(config, config.option, name) for name in options.TARGETS)


def _typed_option(config: pytest.Config, parsed: Namespace, name: str) -> TypedOption | None:
    """An empty value counts as none, unless it is of an option that is never empty: that is kept, to be refused."""
    here = config.invocation_params.dir
    if typed := getattr(parsed, f"safety_{name}"):
        text = " ".join(typed).strip() if name == "endpoint" else typed[-1]
        return TypedOption(text, options.flag(name), here) if text or name in NEVER_EMPTY else None
    if text := os.environ.get(options.variable(name)):
        return TypedOption(text, options.variable(name), here)
    if text := _configured(config, f"safety_{name}"):
        return TypedOption(text, f"safety_{name} in the pytest configuration", config.rootpath)
    if name in NEVER_EMPTY and options.variable(name) in os.environ:
        return TypedOption("", options.variable(name), here)
    return None


def _configured(config: pytest.Config, key: str) -> str:
    try:
        return str(config.getini(key))
    except TypeError:
        raise pytest.UsageError(f"{key} in the pytest configuration: put its value in quotes.") from None
